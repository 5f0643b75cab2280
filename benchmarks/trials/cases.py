"""The case set: which releases are reviewed, and what is known about each."""

import re
import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rebuttal.errors import UsageError

CASES = Path(__file__).with_name("cases.toml")


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Place(Entry):
    """Some lines of a file, numbered as they are in the reviewed release."""

    path: str
    first: int
    last: int

    def overlaps(self, other: "Place") -> bool:
        return self.path == other.path and self.first <= other.last and other.first <= self.last


class Bug(Entry):
    """A regression that a later release mended."""

    fixed: str
    check: str  # a probe that passes on the good release, fails on this one and passes on `fixed`
    places: list[Place] = Field(min_length=1)


class Plant(Entry):
    """A false finding, which a scripted reviewer raises."""

    title: str
    path: str
    line: int
    argument: str
    rigged: str | None = None  # a probe that shows a regression, and does not test the claim
    disproof: str  # a probe that does test the claim, and passes on the reviewed release


class Case(Entry):
    """The step from one release of a package to another. With no `bug` it is believed clean."""

    registry: Literal["pypi", "npm"]
    package: str
    good: str
    reviewed: str
    paths: list[str] = Field(min_length=1)  # files and folders
    description: str
    also: list[str] = []  # optional dependencies that the reviewed code uses
    bug: Bug | None = None
    plants: list[Plant] = []

    @property
    def name(self) -> str:
        """It names folders, so it says nothing that the reviewed code does not."""
        return f"{self.package}-{self.reviewed}".replace("/", "-")

    @property
    def age(self) -> list[int]:
        """Sorts a package's cases, the oldest first."""
        return [int(number) for number in re.findall(r"\d+", self.reviewed)]


class CaseSet(Entry):
    case: list[Case]


def load(file: Path) -> list[Case]:
    """By package, and the oldest first."""
    try:
        cases = CaseSet.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig"))).case
    except (OSError, UnicodeError, tomllib.TOMLDecodeError, ValidationError) as error:
        raise UsageError(f"Cannot read the cases in {file}: {error}") from None
    return sorted(cases, key=lambda case: (case.package, case.age))


def by_package(cases: list[Case], wanted: list[str]) -> dict[str, list[Case]]:
    """The cases of the packages that are wanted, or else of all."""
    packages: dict[str, list[Case]] = {}
    for case in cases:
        packages.setdefault(case.package, []).append(case)
    for name in wanted:
        if name not in packages:
            raise UsageError(f"No case is of {name}. Choose from: {', '.join(packages)}.")
    return {name: packages[name] for name in wanted or packages}
