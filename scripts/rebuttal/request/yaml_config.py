"""Reads YAML as people write it."""

import re
from pathlib import Path
from typing import Any

import yaml

from rebuttal.errors import UsageError


class _AsWritten(yaml.SafeLoader):
    """Keeps `no` and `4.10` as text, for the schema to read as each key means them."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f'"{key.value}" is given twice', problem_mark=key.start_mark)
            seen.add(str(key.value))
        return {key: value for key, value in super().construct_mapping(node, deep).items() if value is not None}


for _kind in ("bool", "int", "float", "timestamp"):
    _AsWritten.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda loader, node: node.value)


def load_yaml(text: str, path: Path) -> Any:
    # YAML forbids tabs for layout, and reads a no-break space pasted from a web page as text.
    text = re.sub(
        r"(?m)^[ \t\xa0]+|(?<=[:-])[ \t\xa0]+|[ \t\xa0]+(?=#|$)",
        lambda gap: gap[0].replace("\xa0", " ").expandtabs(4),
        text,
    )
    try:
        return yaml.load(text, _AsWritten) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        raise UsageError(f"{path}{where} is not valid YAML: {getattr(error, 'problem', error)}.") from None
