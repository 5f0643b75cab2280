"""`debate ask`: gets a second opinion from one tool or several."""

from dataclasses import replace

from rebuttal.cli.invocation import Invocation
from rebuttal.cli.new_runs import start_from
from rebuttal.cli.options import options_from, specs_in
from rebuttal.errors import UsageError
from rebuttal.service import vocabulary
from rebuttal.service.tools import settings_here
from rebuttal.text.files import read_document

EXAMPLE = 'debate ask TOOL[,TOOL...] "Is this retry loop safe?"'


def main(call: Invocation) -> int:
    """The question is taken as it is: none of its words is an instruction."""
    options = options_from(call)
    if options.format not in (None, vocabulary.FOR_ASKING):
        raise UsageError(f'"ask" gets a second opinion. For a {options.format}, use "debate run".')
    tools, question = _tools_and_question(call)
    if not question.strip():
        raise UsageError(f"There is no question. Put it in quotes after the tools: {EXAMPLE}")
    if tools and options.tools:
        raise UsageError("Name the tools before the question or with --tools, not both.")
    tools = tools or options.tools
    asked = replace(options, format=vocabulary.FOR_ASKING, tools=tools, topic=question)
    return start_from(call, asked)


def _tools_and_question(call: Invocation) -> tuple[list[str], str]:
    args = call.args
    if args.request_file:
        if " " in "".join(args.words):
            raise UsageError("Give the question as an argument or with --request-file, not both.")
        limit = settings_here(args.config).config.limits.context
        return specs_in(args.words), read_document(args.request_file, limit, args.warnings.append)
    if len(args.words) == 1 and " " not in args.words[0] and not args.tools:
        return specs_in(args.words), ""
    return specs_in(args.words[:-1]), "".join(args.words[-1:])
