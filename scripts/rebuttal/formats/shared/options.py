"""A format's own options. One declaration gives the flag, the config key and the saved value."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Generic, Literal, TypeVar, cast

from rebuttal.model.request import Request

T = TypeVar("T")
Chosen = Mapping[str, object]  # the value of each option that was set, by name


@dataclass(frozen=True)
class Option(Generic[T]):
    """Its type is that of its default: bool, int, str or a list of str.

    A flag beats the key `FORMAT.NAME` in the config, which beats `variable` in the environment.
    """

    name: str
    default: T
    _: KW_ONLY
    flag: str = ""
    metavar: str | None = None
    help: str = ""
    in_config: bool = True
    variable: str = ""
    peer_keys: tuple[str, ...] = ()  # in multi-model-debate's config; the first that is set counts
    # What it sets in this format alone, where there is a flag or key that sets it in all.
    stands_for: Literal["tools", "judge", "defender", "rounds"] | None = None
    counts_rounds: bool = False  # it is held to the format's range, and --rounds sets it too
    shapes_briefs: bool = (
        False  # so a value may be a path, which an untrusted config may not misuse
    )

    @property
    def is_saved(self) -> bool:
        """Whether a run holds its value. The rest end up in the seats, the rounds or the briefs."""
        return not (self.stands_for or self.shapes_briefs)

    def among(self, chosen: Chosen) -> T:
        """Its value among the options that were chosen."""
        value = chosen.get(self.name)
        return self.default if value is None else cast(T, value)

    def of(self, request: Request) -> T:
        """Its value in a run."""
        return self.among(request.options)

    def was_given(self, request: Request) -> bool:
        """Whether the user set this number of rounds, by itself or with all the others."""
        return request.rounds_given or self.name in request.own_rounds_given
