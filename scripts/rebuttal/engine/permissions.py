"""Who may make which move on an objection, and why a marker is refused."""

from collections.abc import Mapping
from dataclasses import dataclass

from rebuttal.model.doubts import UNREAD, Doubt
from rebuttal.model.objections import SETTLES, Objection, duplicates_of, standing_for
from rebuttal.model.replies import Marker
from rebuttal.text.comparing import same_words

ANSWERS = ("concede", "concede_in_part", "defend", "escalate")  # by an objection's target
REPLIES = ("maintain", "withdraw")  # by its owner


@dataclass(frozen=True)
class Permissions:
    """What a ledger allows as it stands.

    A `defender` answers every objection and raises none. Without one, anyone may answer an
    objection that is not their own.
    """

    objections: Mapping[str, Objection]
    defender: str | None
    closed: bool  # to new objections

    def is_target(self, role: str, objection: Objection) -> bool:
        """Whether an objection is for `role` to answer."""
        if self.defender:
            return role == self.defender
        return self.share_of(role, objection) is None

    def share_of(self, role: str, objection: Objection) -> Objection | None:
        """The objection, or else a duplicate that it stands for, if `role` owns that."""
        group = [objection, *duplicates_of(self.objections, objection.id)]
        return next((each for each in group if each.owner == role), None)

    def meant_by(self, role: str, marker: Marker) -> str:
        """The id that an allowed answer or reply applies to, where it may name a merged one.

        A speaker withdraws only its own share of a fault that several found.
        """
        standing = standing_for(self.objections, marker.target)
        if marker.kind == "withdraw":
            return (self.share_of(role, standing) or standing).id
        return standing.id

    def why_not(self, role: str, marker: Marker) -> str | None:
        """Why a speaker may not use a marker; None if it may."""
        if marker.kind == "objection":
            return self._why_not_raise(role)
        if marker.kind == "same":
            return self._why_not_merge(marker)
        if marker.kind in (*ANSWERS, *REPLIES):
            return self._why_not_answer(role, marker)
        return None

    def refusal(self, role: str, marker: Marker) -> Doubt | None:
        """What to tell the user and the speaker of a marker that is not applied."""
        why = self.why_not(role, marker)
        if why is None or marker.target == UNREAD or self._says_nothing_new(marker):
            return None
        objection = self._standing_for(marker)
        is_settled = objection is not None and objection.status != "open"
        return Doubt(_as_written(marker), why, moot=is_settled and marker.kind == "defend")

    def _standing_for(self, marker: Marker) -> Objection | None:
        if marker.target not in self.objections:
            return None
        return standing_for(self.objections, marker.target)

    def _why_not_raise(self, role: str) -> str | None:
        if role == self.defender:
            return "this speaker answers objections, and raises none"
        return "it came after the time for new objections" if self.closed else None

    def _why_not_merge(self, marker: Marker) -> str | None:
        """Merged into one that is settled, an open objection would vanish without an answer."""
        for id in (marker.target, *marker.others):
            if id not in self.objections:
                return f"there is no objection {id}"
            objection = standing_for(self.objections, id)
            if objection.status != "open":
                return f"{objection.id} is already {objection.status}"
        return None

    def _why_not_answer(self, role: str, marker: Marker) -> str | None:
        objection = self._standing_for(marker)
        if objection is None:
            return f"there is no objection {marker.target}"
        if not _is_live(objection, marker):
            return f"{objection.id} is already {objection.status}"
        if marker.kind in ANSWERS and not self.is_target(role, objection):
            return f"{objection.id} is not for this speaker to answer"
        if marker.kind in ANSWERS:
            return None
        share = self.share_of(role, objection)
        if share is None:
            return f"{objection.id} is not this speaker's own"
        if marker.kind == "withdraw" and not may_drop(role, share, objection):
            return "another's objection may not be dropped before it has had an answer"
        return None

    def _says_nothing_new(self, marker: Marker) -> bool:
        if marker.kind == "objection":
            titles = {same_words(each.title) for each in self.objections.values()}
            return same_words(marker.text) in titles
        named = [self.objections.get(marker.target), self._standing_for(marker)]
        return any(each and each.status == SETTLES.get(marker.kind) for each in named)


def may_drop(role: str, objection: Objection, standing: Objection) -> bool:
    """Whether `role` may withdraw an objection. One that it took over must have had an answer."""
    if role != objection.owner:
        return False
    return role == objection.raised_by or standing.defended or standing.may_be_reconsidered


def _is_live(objection: Objection, marker: Marker) -> bool:
    """The user's answer can still settle an objection that was escalated."""
    if objection.may_be_reconsidered:
        return True
    if objection.status == "escalated":
        return marker.kind in ("concede", "withdraw")
    return objection.status == "open"


def _as_written(marker: Marker) -> str:
    if marker.kind == "objection":
        return f"[OBJECTION {marker.severity}: {marker.text}]"
    if marker.kind == "concede_in_part":
        return f"[CONCEDE {marker.target} in part]"
    return f"[{' '.join([marker.kind.upper(), marker.target, *marker.others])}]"
