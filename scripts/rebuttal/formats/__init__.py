"""The kinds of debate. Each is a module or package that exports `FORMAT`, and a folder of prompts.

No code outside this package and the request grammar's word list names a format or a role.
"""

from importlib import import_module
from pkgutil import iter_modules

from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats.shared.declaration import Format
from rebuttal.model.run import Presentation

USUAL = "challenge"
USUAL_FOR_MANY = "panel"  # where more tools are named than the usual format seats
WITH_STANCES = (USUAL, USUAL_FOR_MANY)
FOR_ASKING = "opinion"  # `debate ask`
USUAL_IN_THE_LIBRARY = "personas"


def names() -> list[str]:
    """The name of every format."""
    return [module.name for module in iter_modules(__path__) if module.name != "shared"]


def get_format(name: str) -> Format:
    """A format by its name."""
    if name not in names():
        raise UsageError(f'There is no format "{name}". {did_you_mean(name, names())}')
    found: Format = import_module(f"{__name__}.{name}").FORMAT
    return found


def all_formats() -> dict[str, Format]:
    """Every format, by its name."""
    return {name: get_format(name) for name in names()}


def format_for(subject: str) -> str:
    """The name of the format that takes a plan, or a change, as its subject."""
    return next(name for name, format in all_formats().items() if format.subject == subject)


def presentation_of(name: str) -> Presentation:
    """How a run of that format is shown. A run whose format is gone still opens."""
    return get_format(name).presentation if name in names() else Presentation()
