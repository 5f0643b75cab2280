"""`debate recheck`: says what became of each finding or objection that a review left standing."""

import os
from dataclasses import replace

from rebuttal.cli.fitting import THE_LATEST, looks_like_an_id
from rebuttal.cli.follow_ons import begin_sequel, dismissed_by, from_here, options_of, settings_of
from rebuttal.cli.invocation import Invocation
from rebuttal.service import follow_on, history


def main(call: Invocation) -> int:
    """With no run named, it is the latest review, whatever was debated after it."""
    call.refuse_extra_words(most=2)
    args, words = call.args, list(call.args.words)
    file = words.pop() if len(words) == 2 or (words and _is_a_file(words[0])) else None
    if words and words[0].lower() not in THE_LATEST:
        folder = history.find(args.runs_dir, words[0])
    else:
        folder = follow_on.latest_review(args.runs_dir)
    settings = settings_of(call, folder)
    sequel = follow_on.recheck(
        folder,
        replace(options_of(call), plan=from_here(file)),
        settings,
        probes_only=args.probes_only,
        dismiss=dismissed_by(call),
        install_extra=call.install_extra,
        dry_run=args.dry_run,
    )
    return begin_sequel(call, sequel, settings)


def _is_a_file(word: str) -> bool:
    return word == "-" or (os.path.isfile(word) and not looks_like_an_id(word))
