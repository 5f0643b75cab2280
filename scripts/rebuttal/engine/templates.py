"""Finds and renders the prompts. All run in Jinja's sandbox, since a project may override any."""

import re
from collections.abc import Sequence
from pathlib import Path

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from rebuttal.errors import UsageError, did_you_mean
from rebuttal.text.files import read_text
from rebuttal.text.paths import why_off_limits

PACKAGE = Path(__file__).resolve().parents[1]
# Beside the package in a wheel; at the root in a clone, an editable install or a plugin.
BUILT_IN = PACKAGE / "prompts" if (PACKAGE / "prompts").is_dir() else PACKAGE.parents[1] / "prompts"
OUR_TAGS = re.compile(r"<(?=/?(?:turn|case|citation-checks|probe|user-said)\b)")


def untagged(text: str) -> str:
    """Somebody's text, with nothing in it that could pass for a tag of ours."""
    return OUR_TAGS.sub("&lt;", text)


class Templates:
    """Our prompts, behind any folders of overrides. The first folder that has a prompt wins."""

    def __init__(self, overrides: Sequence[Path] = ()) -> None:
        self._overrides = overrides
        self._environment = ImmutableSandboxedEnvironment(
            loader=jinja2.FunctionLoader(self._source),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._environment.filters["untagged"] = untagged

    def _source(self, name: str) -> tuple[str, str, None] | None:
        for folder in (*self._overrides, BUILT_IN):
            path = folder / name
            if path.is_file() and not why_off_limits(path, within=folder):
                return read_text(path), str(path), None
        return None

    def check(self) -> None:
        """Refuses an override that is misnamed or does not compile."""
        for folder in self._overrides:
            known = _names_in(BUILT_IN)
            for name in _names_in(folder):
                if name not in known:
                    hint = did_you_mean(name, known)
                    raise UsageError(f"{folder / name} overrides no prompt. {hint}")
                try:
                    self._environment.get_template(name)
                except jinja2.TemplateSyntaxError as error:
                    place = f"{folder / name}, line {error.lineno}"
                    raise UsageError(f"{place}: {error.message}") from None

    def render(self, name: str, /, **values: object) -> str:
        """The text of the prompt `name`, such as "shared/turn"."""
        try:
            text = self._environment.get_template(f"{name}.j2").render(values).lstrip()
        except Exception as error:  # an override can raise whatever an expression can
            where = " or ".join(map(str, self._overrides)) or BUILT_IN
            raise UsageError(
                f"The prompt {name}.j2 cannot be rendered: {error}. Correct it in {where}."
            ) from None
        return text if text.endswith("\n") else f"{text}\n"


def _names_in(folder: Path) -> list[str]:
    return [str(path.relative_to(folder)) for path in folder.rglob("*.j2")]
