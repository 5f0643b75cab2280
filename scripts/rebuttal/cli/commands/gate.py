"""`debate gate`: turns the plan gate on or off, says how it stands, and answers its hook."""

import sys

from rebuttal.cli.event_loop import run_cancellably
from rebuttal.cli.invocation import Invocation, print_json
from rebuttal.errors import RebuttalError, UsageError, did_you_mean
from rebuttal.hosts.gate import state
from rebuttal.hosts.gate.hook import read_offer
from rebuttal.hosts.gate.reviewing import answer_to, request_for
from rebuttal.service import vocabulary
from rebuttal.service.surroundings import GATED_HOST, in_a_debate, refuse_to_nest
from rebuttal.service.tools import settings_here
from rebuttal.text.redact import Redactor
from rebuttal.views.state import plan

SWITCHES = {"on": state.turn_on, "off": state.turn_off}
ACTIONS = (*SWITCHES, "status")


def main(call: Invocation) -> int:
    """The hook always exits 0, since its host takes 2 for a denial."""
    if call.args.hook:
        if state.is_on() and not in_a_debate():
            _answer_the_hook(call)
        return 0
    refuse_to_nest()
    call.refuse_extra_words()
    if call.args.config or call.args.runs_dir:
        raise UsageError(
            "The gate's hook would not see --config or --runs-dir. Put the settings in your own "
            "config, or in a trusted project's."
        )
    action = next(iter(call.args.words), "status").lower()
    if action not in ACTIONS:
        raise UsageError(f'There is no "debate gate {action}". {did_you_mean(action, ACTIONS)}')
    if action in SWITCHES and not call.args.dry_run:
        SWITCHES[action]()
    if call.args.json:
        print_json({"gate": "on" if state.is_on() else "off", "last": state.last_deed()})
    else:
        print("\n".join(_status(call)))
    return 0


def _answer_the_hook(call: Invocation) -> None:
    try:
        offer = read_offer(sys.stdin.buffer.read())
        answer = offer and run_cancellably(answer_to(offer, call.install_extra))
    except KeyboardInterrupt:
        _let_it_pass("The review was interrupted.")
    except (RebuttalError, OSError) as error:
        _let_it_pass(str(error))
    except Exception as error:  # not even a fault of ours may keep a plan from the user
        _let_it_pass(f"Rebuttal hit a fault of its own: {error!r}.")
    else:
        if answer:
            print(answer)


def _let_it_pass(cause: str) -> None:
    deed = Redactor()(f"A plan passed without a verdict. {cause}")
    state.note(deed)
    print(f"debate: {deed}", file=sys.stderr)


def _status(call: Invocation) -> list[str]:
    if not state.is_on():
        return [f"The plan gate is off. To turn it on: {call.program} gate on"]
    lines = [
        f"The plan gate is on. In {GATED_HOST}, with the plugin installed, the first plan for "
        "each of your prompts is reviewed before you see it.",
        *_what_it_would_do(),
    ]
    last_deed = state.last_deed()
    if last_deed:
        lines.append(f"Last used {last_deed}")
    return [*lines, f"To turn it off: {call.program} gate off"]


def _what_it_would_do() -> list[str]:
    """Who would review a plan in this folder, so that the cost and any fault are seen now."""
    try:
        settings = settings_here()
        if not settings.config.gate.enabled:
            return ["The config keeps it out of this project."]
        request = request_for("A plan", settings, None)
    except UsageError as error:
        return [f"Warning: plans will pass unreviewed here. {error}"]
    presentation = vocabulary.get_format(request.format).presentation
    warnings = [f"Warning: {warning}" for warning in request.warnings]
    return [*plan(request, request.seats, presentation), *warnings]
