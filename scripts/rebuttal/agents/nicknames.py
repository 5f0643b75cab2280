"""The names of products and models that people use when they mean a tool."""

import re

PRODUCTS = {"chatgpt": "codex", "gpt": "codex"}
_VERSION = r"(?:[.-]\w+)*"  # "-4-5", ".1-mini"
# Each tool's models, by the names that the tool itself takes.
MODELS = {
    "claude": rf"(?:claude-)?(?:opus|sonnet|haiku)(?:-\d{_VERSION})?",
    "codex": rf"gpt-\d\w*{_VERSION}|o[134](?:-mini|-pro)?",
    "gemini": rf"gemini-\d{_VERSION}",
}
_WITH_ITS_TOOL = [f"(?:{tool} )?(?:{model})" for tool, model in MODELS.items()]  # "claude opus"
NICKNAME = "|".join([*_WITH_ITS_TOOL, *PRODUCTS])


def spec_for(name: str) -> str | None:
    """What a nickname stands for, as TOOL or TOOL:MODEL."""
    name = name.lower()
    for tool, pattern in MODELS.items():
        model = name.removeprefix(f"{tool} ")
        if re.fullmatch(pattern, model):
            return f"{tool}:{model}"
    return PRODUCTS.get(name)
