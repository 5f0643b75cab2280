"""Ends a call whose caller was killed: `reaper SESSION SINCE GROUP`. A watcher runs it."""

import sys

from rebuttal.agents.processes import end_group, end_strays
from rebuttal.agents.scratch import remove_scratch_of


def main(session: str, since: str, group: str) -> None:
    """`group` is empty if the caller died while it was starting the tool."""
    if group:
        end_group(int(group))
    end_strays(session, float(since))
    remove_scratch_of(session)


if __name__ == "__main__":
    main(*sys.argv[1:])
