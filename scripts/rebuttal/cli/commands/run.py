"""`debate run`: starts a debate from words, flags or both."""

import os
from dataclasses import replace

from rebuttal.cli.invocation import Invocation
from rebuttal.cli.new_runs import start_from
from rebuttal.cli.options import options_from
from rebuttal.service import vocabulary


def main(call: Invocation) -> int:
    """Where the format takes a plan or a patch, words that name a file are that file."""
    options, (words,) = options_from(call), call.args.words
    takes_a_file = options.format in [vocabulary.format_for(each) for each in ("plan", "change")]
    if takes_a_file and os.path.isfile(words):
        return start_from(call, replace(options, plan=words))
    return start_from(call, replace(options, words=words))
