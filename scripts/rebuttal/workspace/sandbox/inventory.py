"""Finds out what a sandbox has, by trying it, so that the models can be told."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from rebuttal.model.probes import ProbeLimits
from rebuttal.workspace.sandbox.copies import Trees
from rebuttal.workspace.sandbox.execution import Executor

SECONDS = 15
ALWAYS = ("python", "python3", "pytest", "node", "cc", "sqlite3", "jq")
# Programs that are slow to start, or beside the point, are tried where a file calls for them.
CALLED_FOR = {
    "package.json": ("npm", "pnpm", "bun", "deno"),
    "Cargo.toml": ("cargo", "rustc"),
    "go.mod": ("go",),
    "pom.xml": ("java", "javac", "mvn"),
    "build.gradle*": ("java", "javac"),
    "Gemfile": ("ruby", "bundle"),
    "composer.json": ("php",),
    "CMakeLists.txt": ("cmake", "c++", "make"),
    "Makefile": ("make", "c++"),
}
# The file that suggests a test command, the program that it needs, and the command.
TEST_COMMANDS = (
    ("*", "pytest", "pytest -q FILE"),
    ("Cargo.toml", "cargo", "cargo test"),
    ("go.mod", "go", "go test ./..."),
    ("pom.xml", "mvn", "mvn -o -q test"),
    ("spec", "bundle", "bundle exec rspec FILE"),
)
TRY = """
try() {
  said=$("$1" "${2:---version}" 2>&1) && echo "$1" $(echo "$said" | head -n 2)
}
"""
VERSION_LINE = re.compile(r"^(\S+) .*?(\d+(?:\.\d+)+)", re.MULTILINE)  # python3 Python 3.12.1


@dataclass(frozen=True, kw_only=True)
class Inventory:
    """What a script can count on."""

    has_project: bool
    has_before: bool
    timeout: float
    programs: tuple[str, ...]  # each with its version, as in "python3 3.12.1"
    test_commands: tuple[str, ...]
    dependencies: tuple[str, ...]  # folders of the project


async def take_inventory(executor: Executor, trees: Trees) -> Inventory:
    """Starts each likely program in the sandbox, and lists those that answer."""
    tree, names = trees.after, list(ALWAYS)
    for pattern, programs in CALLED_FOR.items():
        if _has(tree, pattern) or _has(tree, f"*/{pattern}"):
            names += programs
    names = list(dict.fromkeys(names))
    tries = [f"try {name} {'version' if name == 'go' else ''} &" for name in names]
    hurried = replace(executor, limits=ProbeLimits(timeout=SECONDS))
    result = await hurried.run("\n".join([TRY, *tries, "wait"]), tree)
    versions = dict(VERSION_LINE.findall(result.output))

    commands = [
        command
        for pattern, program, command in TEST_COMMANDS
        if program in versions and _has(tree, pattern)
    ]
    if "npm" in versions and _has_npm_test(tree):
        commands.append("npm test")
    return Inventory(
        has_project=_has(tree, "*"),
        has_before=trees.before is not None,
        timeout=executor.limits.timeout,
        programs=tuple(f"{name} {versions[name]}" for name in names if name in versions),
        test_commands=tuple(commands),
        dependencies=tuple(map(str, executor.reach.dependencies)),
    )


def _has(tree: Path, pattern: str) -> bool:
    return any(tree.glob(pattern))


def _has_npm_test(tree: Path) -> bool:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return "test" in json.loads((tree / "package.json").read_bytes())["scripts"]
    return False
