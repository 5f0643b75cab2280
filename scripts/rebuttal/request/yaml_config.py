"""Reads YAML as people write it."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from rebuttal.errors import UsageError

DEEPEST = 20  # no valid config comes near it
MOST_VALUES = 100_000  # with every alias written out
BLANKS = re.compile(r"[ \t\xa0]+")


class _AsWritten(yaml.SafeLoader):
    """Keeps `no` and `4.10` as text, for the schema to read as each key means them."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        if isinstance(node, yaml.MappingNode):  # a tag such as !!map can send any node here
            _refuse_a_repeated_key(node)
        mapping = super().construct_mapping(node, deep)
        return {key: value for key, value in mapping.items() if value is not None}


for _kind in ("bool", "int", "float", "timestamp"):
    _AsWritten.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda loader, node: node.value)


def load_yaml(text: str, path: Path) -> object:
    """The values in a config file's text. Keys with no value are left out."""
    hint = _mixed_indents(text)
    text = BLANKS.sub(_spaces_for_layout, text)
    try:
        _refuse_an_outsize_document(text)
        return yaml.load(text, _AsWritten) or {}
    except yaml.MarkedYAMLError as error:
        where = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UsageError(f"{path}{where} is not valid YAML: {error.problem}.{hint}") from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two: "\UFFFFFFFF"
        raise UsageError(f"{path} is not valid YAML: {error}.") from None


def _mixed_indents(text: str) -> str:
    """A likely cause of an error, which an editor does not show. Empty if there is none."""
    starts = [line[:1] for line in text.split("\n")]
    if "\t" not in starts or " " not in starts:
        return ""
    line = starts.index("\t") + 1
    return f" Line {line} is indented with a tab, and others with spaces. Use spaces for all."


def _spaces_for_layout(blanks: re.Match[str]) -> str:
    """YAML forbids tabs for layout, and reads a no-break space pasted from a web page as text."""
    before = blanks.string[blanks.start() - 1 : blanks.start()]
    after = blanks.string[blanks.end() : blanks.end() + 1]
    if before in ("", "\n", ":", "-") or after in ("", "\n", "#"):
        return blanks[0].replace("\xa0", " ").expandtabs(4)
    return blanks[0]


def _refuse_a_repeated_key(mapping: yaml.MappingNode) -> None:
    seen = set()
    for key, _ in mapping.value:
        if not isinstance(key, yaml.ScalarNode):
            continue
        if key.value in seen:
            problem = f'"{key.value}" is given twice'
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        seen.add(key.value)


def _refuse_an_outsize_document(text: str) -> None:
    """The loader recurses into nested values, and aliases of aliases multiply without bound."""
    values = 0
    unclosed: list[tuple[str | None, int]] = []  # an anchor, and the count of values before it
    sizes: dict[str | None, int] = {}  # by anchor
    for event in yaml.parse(text, _AsWritten):
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.AliasEvent):
            values += sizes.get(event.anchor, 0)
        values += 1
        if len(unclosed) > DEEPEST:
            raise yaml.YAMLError(f"it is nested more than {DEEPEST} deep")
        if values > MOST_VALUES:
            raise yaml.YAMLError(f"it holds more than {MOST_VALUES:,} values")
