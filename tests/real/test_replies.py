"""Nothing that a model says through a real tool is lost or misread."""

import json

import pytest
from rig.fake_events import events
from rig.real import CLIS, OVER_ACP, SEATED
from rig.replies import fill, schema_in
from rig.standin import Call, Say

ANSWER = "Use a queue.\n\n[OBJECTION high: No way back]\nIt has no rollback."
READS = {
    "claude": Call("Read", {"file_path": "plan.md"}),
    "codex": Call("exec", 'text(await tools.exec_command({"cmd": "cat plan.md"}))'),
    "gemini": Call("read_file", {"file_path": "plan.md"}),
    "opencode": Call("read", {"filePath": "plan.md"}),
    "opencode2": Call("read", {"path": "plan.md"}),
    "copilot": Call("view", {"path": "plan.md"}),
}


def play(real, *steps):
    """The model takes these steps, and then repeats the last."""
    steps = list(steps)
    real.models.respond = lambda request: steps.pop(0) if steps[1:] else steps[0]


def first_turn(real, program):
    result = real.json("caching", *real.seated(program))
    return result["debate_log"][0]["message"], " ".join(result["warnings"])


def shapes(value, path=()):
    """The path to each value in an event, with that value's type."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from shapes(inner, (*path, "MODEL" if path[-1:] == ("models",) else key))
    elif isinstance(value, list):
        for inner in value:
            yield from shapes(inner, path)
    else:
        yield path, type(value).__name__


def shapes_of(stream):
    return {(event["type"], *shape) for event in stream for shape in shapes(event)}


@pytest.mark.parametrize("program", SEATED)
def test_an_answer_before_one_more_read_is_kept(real, program):
    read = READS[program]
    play(real, Say("Let me read the plan.", read), Say(ANSWER, read), Say("That is all."))
    assert first_turn(real, program)[0] == f"{ANSWER}\n\nThat is all."


@pytest.mark.parametrize("program", ["claude", "gemini"])
def test_it_is_kept_with_no_sign_off(real, program):
    play(real, Say(ANSWER, READS[program]), Say(""))
    assert first_turn(real, program)[0] == ANSWER


@pytest.mark.parametrize(("program", "flag"), OVER_ACP)
def test_it_is_kept_over_acp(real, program, flag):
    peer = {"command": [real.use(program), flag], "transport": "acp"}
    real.configure({"tools": {"peer": peer, "scripted": {"command": ["scripted"]}}})
    play(real, Say(ANSWER, READS[program]), Say("That is all."))
    assert first_turn(real, "peer")[0] == f"{ANSWER}\n\nThat is all."


@pytest.mark.parametrize("tool", CLIS)
def test_the_fake_tool_prints_only_what_the_real_one_does(real, tool):
    """The real stream is copied on its way, since a call's log leaves out streamed pieces."""
    program, stream = (real.bin / tool).readlink(), real.folder / "stream"
    (real.bin / tool).unlink()
    real.program(
        tool,
        "import subprocess, sys\n"
        f"output = subprocess.run([{str(program)!r}, *sys.argv[1:]], stdout=-1).stdout\n"
        f"open({str(stream)!r}, 'wb').write(output)\n"
        "sys.stdout.buffer.write(output)\n",
    )
    play(real, Say(ANSWER, READS[tool]), Say("That is all."))
    first_turn(real, tool)
    printed = [json.loads(line) for line in stream.read_bytes().splitlines()]
    assert not shapes_of(events(tool, "That is all.", first=ANSWER)) - shapes_of(printed)


def test_the_last_of_two_rulings_decides(real, models):
    def respond(request):
        schema = schema_in(request.text)
        names = sorted(schema["properties"]["winner"]["enum"])
        if len(models.requests) == 1:
            return Say(json.dumps(fill(schema, winner=names[1])), READS["gemini"])
        return Say(json.dumps(fill(schema, winner=names[0])))

    models.respond = respond
    flags = ("--judge", "gemini", "--rounds", "1", "--effort", "low")
    result = real.json("scripted vs scripted about caching", *flags)
    assert (result["verdict"]["winner"], len(models.requests)) == ("proposer", 2)


@pytest.mark.parametrize("program", ["claude", "copilot", "opencode2"])
def test_a_reply_that_goes_on_past_the_output_limit_is_joined(real, program):
    play(real, Say(ANSWER[:40], ending="limit"), Say(ANSWER[40:]))
    message, warnings = first_turn(real, program)
    assert message == ANSWER
    assert "joined" in warnings


@pytest.mark.parametrize("program", ["claude", "codex", "gemini", "opencode", "opencode2"])
def test_a_reply_that_ends_at_the_output_limit_is_marked(real, program):
    play(real, Say("Half of a", ending="limit"))
    message, warnings = first_turn(real, program)
    assert message.startswith("Half of a")
    assert message.endswith("at the model's output limit.)")
    assert "cut short" in warnings


def test_gemini_keeps_a_log_that_the_user_has_set_up(real):
    log = real.home / "mine.log"
    telemetry = {"enabled": True, "target": "local", "outfile": str(log)}
    real.settings(".gemini/settings.json", {"telemetry": telemetry})
    first_turn(real, "gemini")
    assert "finish_reasons" in log.read_text()


@pytest.mark.parametrize("program", ["claude", "codex", "gemini", "opencode", "opencode2"])
def test_a_refusal_is_an_error_of_its_own(real, program):
    play(real, Say("The start of", ending="refusal"))
    error = real.json("caching", *real.seated(program), exit=1)["error"]
    assert error["kind"] == "refusal"
    assert ("reasoning_extraction" if program == "claude" else "filter") in error["message"]


def test_what_claude_wrote_before_a_refusal_that_it_got_past_is_dropped(real):
    play(real, Say("The start of", ending="refusal"), Say(ANSWER))
    assert first_turn(real, "claude")[0] == ANSWER


@pytest.mark.parametrize("program", ["opencode", "llm:local"])
def test_a_draft_in_think_tags_does_not_count(real, models, program):
    entry = f"- {{model_id: local, model_name: local, api_base: '{models.url}/v1'}}\n"
    real.settings(".config/io.datasette.llm/extra-openai-models.yaml", entry)
    play(real, Say("<think>\n[ASK_USER: Should I?]\n</think>\n\nUse a queue."))
    assert first_turn(real, program)[0] == "Use a queue."
