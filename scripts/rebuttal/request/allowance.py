"""Which tools a config's `allow` lets see the code. It can be narrowed, and never widened."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from rebuttal.agents.tools import Tool


@dataclass(frozen=True)
class Allowance:
    """A tool is allowed if every list names it, and nothing has rerouted it since the first."""

    lists: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by where each is from
    rerouted: Mapping[str, str] = field(default_factory=dict)  # why, by tool

    @property
    def names(self) -> tuple[str, ...] | None:
        """The tools that are allowed; None where nothing limits them."""
        for first in self.lists.values():
            return tuple(name for name in first if self._is_allowed(name))
        return None

    @property
    def in_words(self) -> str:
        """A sentence that lists them."""
        return f"Allowed here: {', '.join(self.names or ()) or 'no tool'}."

    def narrowed(self, source: str, names: Iterable[str] | None) -> "Allowance":
        """With one more list, if there is one."""
        if names is None:
            return self
        return replace(self, lists={**self.lists, source: tuple(dict.fromkeys(names))})

    def joined(self, other: "Allowance") -> "Allowance":
        """What both allow."""
        return Allowance({**self.lists, **other.lists}, {**self.rerouted, **other.rerouted})

    def after_rerouting(self, name: str, key: str, source: str) -> "Allowance":
        """A list meant the tool as it was then, and under its name any vendor could now answer."""
        for earlier in self.lists:
            why = (
                f'{source} changes tools.{name}.{key} after the "allow" in {earlier}, and so could '
                "send the code elsewhere. Move that key to the file with the list."
            )
            return replace(self, rerouted={name: why, **self.rerouted})
        return self

    def why_not(self, name: str) -> str:
        """Why a tool may not be called; empty if it may."""
        for source, names in self.lists.items():
            if name not in names:
                cause = f'the "allow" in {source} leaves it out, and no flag overrides that.'
                return f"{name} is not allowed: {cause} {self.in_words}"
        if name in self.rerouted:
            return f"{name} is not allowed: {self.rerouted[name]}"
        return ""

    def laid_on(self, tools: Mapping[str, Tool]) -> dict[str, Tool]:
        """The tools, each marked if it is barred."""
        return {name: replace(tool, barred=self.why_not(name)) for name, tool in tools.items()}

    def _is_allowed(self, name: str) -> bool:
        return name not in self.rerouted and all(name in names for names in self.lists.values())
