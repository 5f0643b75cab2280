"""Lenses: what each of several readers of one document looks for."""

from collections.abc import Sequence
from itertools import cycle, islice

from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats.shared.declaration import Shelf
from rebuttal.formats.shared.options import Chosen, Option
from rebuttal.text.paths import looks_like_a_path

LENSES: Option[list[str]] = Option(
    "lenses",
    [],
    flag="--lens",
    metavar="NAME|FILE",
    help="what a seat looks for; one each, in order",
    shapes_briefs=True,
)


def lenses(usual: Sequence[str], roles: Sequence[str], chosen: Chosen, shelf: Shelf) -> list[str]:
    """A brief for each role: the lenses that the user chose, then the `usual` ones."""
    names = []
    for value in LENSES.among(chosen):
        names += [value] if shelf.exists(value) else value.split(",")
    if len(names) > len(roles):
        raise UsageError(
            f"There are {len(names)} lenses for {len(roles)} seats. Seat more with --tools."
        )
    spare = [name for name in usual if name not in names] or usual
    names += islice(cycle(spare), len(roles) - len(names))
    return [_lens(name, shelf) for name in names]


def _lens(name: str, shelf: Shelf) -> str:
    built_in = shelf.built_in("lenses")
    if name in built_in:
        return built_in[name]
    if not (looks_like_a_path(name) or shelf.exists(name)):
        raise UsageError(f'There is no lens or file "{name}". {did_you_mean(name, built_in)}')
    return shelf.read(name)
