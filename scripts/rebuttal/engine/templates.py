"""Finds and renders the prompts. All run in Jinja's sandbox, since a project may override any of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from rebuttal import __version__
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.text.caches import Compiled
from rebuttal.text.files import is_secret, read_text

PACKAGE = Path(__file__).resolve().parents[1]
# Beside the package in a wheel; at the root in a clone, an editable install or a plugin.
BUILT_IN = PACKAGE / "prompts" if (PACKAGE / "prompts").is_dir() else PACKAGE.parents[1] / "prompts"


class Templates:
    def __init__(self, overrides: Sequence[Path] = ()) -> None:
        self.overrides = overrides
        self.environment = ImmutableSandboxedEnvironment(
            loader=jinja2.FunctionLoader(self._source),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=Compiled(f"prompts-{__version__}"),
        )

    def _source(self, name: str) -> tuple[str, str, None] | None:
        for folder in (*self.overrides, BUILT_IN):
            path = (folder / name).resolve()
            if path.is_file() and path.is_relative_to(folder.resolve()) and not is_secret(Path(path.name)):
                return read_text(path), str(path), None
        return None

    def check(self) -> None:
        """Refuses an override that is misnamed or does not compile."""
        for folder in self.overrides:
            known = [str(path.relative_to(BUILT_IN)) for path in BUILT_IN.rglob("*.j2")]
            for name in (str(path.relative_to(folder)) for path in folder.rglob("*.j2")):
                if name not in known:
                    raise UsageError(f"{folder / name} overrides no prompt. {did_you_mean(name, known)}")
                try:
                    self.environment.get_template(name)
                except jinja2.TemplateSyntaxError as error:
                    raise UsageError(f"{folder / name}, line {error.lineno}: {error.message}") from None

    def render(self, name: str, /, **values: Any) -> str:
        try:
            text = self.environment.get_template(f"{name}.j2").render(values).lstrip()
            return text if text.endswith("\n") else f"{text}\n"
        except Exception as error:  # an override can raise whatever an expression can
            where = " or ".join(map(str, self.overrides)) or BUILT_IN
            raise UsageError(f"The prompt {name}.j2 cannot be rendered: {error}. Correct it in {where}.") from None
