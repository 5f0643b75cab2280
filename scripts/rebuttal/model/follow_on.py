"""What a run that follows on from a finished one is to do."""

from dataclasses import dataclass
from typing import Literal

from rebuttal.text.words import count

Kind = Literal["rounds", "ruling", "revision", "recheck", "probes"]

# Who made a move, where no seat did.
USER = "user"
RECHECK = "recheck"

LENGTHS = {
    "ruling": "only a new ruling",
    "revision": "only the revision",
    "recheck": "a recheck",
    "probes": "only the saved probes",
}


@dataclass(frozen=True, kw_only=True)
class FollowOn:
    """The part of a request that only such a run has."""

    kind: Kind
    generation: int = 1  # how many runs came before it, which keeps its turns' keys from theirs
    message: str = ""
    dismissed: tuple[str, ...] = ()  # the objections that were dismissed as it began
    # The subject as models last read it: git's tree of a change, or else the text.
    last_read: str = ""
    since: str = ""  # in a recheck, the diff from that to the subject as it is now

    @property
    def rechecks(self) -> bool:
        """Whether it read its subject anew."""
        return self.kind in ("recheck", "probes")

    def length(self, rounds: int) -> str:
        """What it is to do, in a few words."""
        return LENGTHS.get(self.kind) or count(rounds, "more round")
