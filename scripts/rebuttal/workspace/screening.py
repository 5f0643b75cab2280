"""Which changed files stay out of a diff because of their names, and how they are then listed."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from pathlib import PurePosixPath

from pathspec import GitIgnoreSpec

from rebuttal.errors import UsageError
from rebuttal.model.change import LeftOut
from rebuttal.text.paths import is_secret

SECRET = "secret"
BINARY = "binary"
LOCK = "lock file"
GENERATED = "generated"
EXCLUDED = "excluded"
MOST_LISTED = 5  # files of one folder, left out for one reason
MOST_LISTED_AT_THE_TOP = 20  # where the folder's name would say nothing

LOCK_FILE = re.compile(
    r".+\.(lock|lockb|lockfile)"  # uv.lock, Cargo.lock, gradle.lockfile
    r"|(package-lock|npm-shrinkwrap|packages\.lock)\.json|pnpm-lock\.yaml|pylock(\..+)?\.toml"
    r"|go(\.work)?\.sum|Package\.resolved|\.terraform\.lock\.hcl"
)
GENERATED_FILE = re.compile(
    r".+\.min\.(js|mjs|css)|.+\.(js|mjs|css)\.map"  # app.min.js, app.js.map
    r"|.+_pb2(_grpc)?\.pyi?|.+\.pb\.(go|cc|h)"  # user_pb2.py, user.pb.go
    r"|.+\.(g|freezed)\.dart|.+\.generated\.\w+"  # user.g.dart, api.generated.ts
)
MANIFEST = re.compile(
    r"pyproject\.toml|setup\.(py|cfg)|(requirements|constraints).*\.(txt|in)|Pipfile"
    r"|environment\.ya?ml|package\.json|Cargo\.toml|go\.mod|Gemfile|.+\.gemspec|composer\.json"
    r"|pom\.xml|build\.gradle(\.kts)?|.+\.csproj|mix\.exs|pubspec\.yaml|Package\.swift"
)


class Screen:
    """Says why a file is left out, where its name is enough to tell."""

    def __init__(self, exclude: Iterable[str] = (), only: Container[str] | None = None) -> None:
        self._only = only
        patterns = [re.sub(r"^\./", "/", pattern) for pattern in exclude]
        try:
            self._excluded = GitIgnoreSpec.from_lines(patterns)
        except (ValueError, re.error) as error:
            raise UsageError(
                f"--exclude takes a pattern as in .gitignore, such as 'docs/' or '*.snap'. {error}"
            ) from None

    def excludes(self, path: str) -> bool:
        """Whether the user asked to leave a file out."""
        if self._only is not None and path not in self._only:
            return True
        return bool(self._excluded.patterns) and self._excluded.match_file(path)

    def why(self, path: str) -> str | None:
        """The reason to leave a file out, or None to show it."""
        file = PurePosixPath(path)
        if is_secret(file):
            return SECRET
        if self.excludes(path):
            return EXCLUDED
        if LOCK_FILE.fullmatch(file.name):
            return LOCK
        if GENERATED_FILE.fullmatch(file.name):
            return GENERATED
        return None


def is_manifest(path: str) -> bool:
    """Whether a file declares or locks the project's dependencies."""
    folder, _, name = path.rpartition("/")
    if folder.endswith("requirements") and name.endswith((".txt", ".in")):
        return True
    return bool(MANIFEST.fullmatch(name) or LOCK_FILE.fullmatch(name))


def printable(path: str) -> str:
    """A file's name as text that can be saved, even if its bytes are not UTF-8."""
    return path.encode(errors="surrogateescape").decode(errors="replace")


def listed(reasons: Mapping[str, str]) -> tuple[LeftOut, ...]:
    """The files that were left out, with a folder standing for any crowd of them."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path in sorted(reasons):
        groups[top_folder(path), reasons[path]].append(printable(path))
    entries = []
    for (folder, why), paths in groups.items():
        if len(paths) > (MOST_LISTED if folder else MOST_LISTED_AT_THE_TOP):
            entries.append(LeftOut(shared_folder(paths) or "./", why, len(paths)))
        else:
            entries += [LeftOut(path, why) for path in paths]
    return tuple(sorted(entries, key=lambda entry: entry.path))


def top_folder(path: str) -> str:
    """The first folder of a path, with its slash. Empty for a file at the top."""
    return path[: path.find("/") + 1]


def shared_folder(paths: list[str]) -> str:
    """The deepest folder that holds all the paths, with its slash."""
    first, last = min(paths), max(paths)
    folder = first[: first.rfind("/") + 1]
    while not last.startswith(folder):
        folder = folder[: folder.rfind("/", 0, -1) + 1]
    return folder
