"""What scripts/debate.py tells us when it is the way in."""

from collections.abc import Callable
from typing import NamedTuple


class Launcher(NamedTuple):
    """The script's path, and how it installs what a seat needs."""

    path: str
    install_extra: Callable[[str], None]  # takes the name of a set of pins
