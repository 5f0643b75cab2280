"""Runs git so that it changes nothing of the user's, and starts nothing that a repository names."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from rebuttal.errors import UsageError

ALWAYS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "core.alternateRefsCommand=true",
    "log.showSignature=false",
    "submodule.recurse=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "core.splitIndex=false",  # it would leave a shared index in .git
    "core.safecrlf=false",
    "core.quotePath=false",
    "diff.suppressBlankEmpty=false",
)
# Settings that name a program for a fetch to run, and what git does without them.
FETCH_PROGRAMS = {"core.sshcommand": "ssh", "core.askpass": ""}
FILTER = re.compile(r"(filter\..+)\.(clean|smudge|process)")  # filter.lfs.clean
CREDENTIAL_HELPER = re.compile(r"credential\.(.+\.)?helper")  # credential.https://host.helper
UPLOAD_PACK = re.compile(r"remote\..+\.uploadpack")  # remote.origin.uploadpack
# Git sets these for a hook. They would follow us into a submodule or a scratch index.
NOT_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_DIFF_OPTS")


class NoRepository(UsageError):
    """The folder is in no git repository, or there is no git."""


class GitFailed(UsageError):
    """A git command failed. `cause` is what git said."""

    def __init__(self, command: str, folder: Path, cause: str) -> None:
        super().__init__(f'"git {command}" failed in {folder}. Git says: {cause}')
        self.cause = cause


@dataclass(frozen=True)
class Git:
    """Git, at the top of one working tree."""

    top: Path
    settings: tuple[str, ...] = ALWAYS
    variables: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def at(cls, folder: str | Path) -> "Git":
        """The repository that holds a folder, with the programs in its config switched off."""
        git = cls(top_of(folder))
        entries = []
        listing = git.names("config", "--list", "--show-scope", "-z")
        for scope, entry in zip(listing[::2], listing[1::2], strict=True):
            key, _, value = entry.partition("\n")
            entries.append(Setting(key, value, by_repository=scope in ("local", "worktree")))
        settings = (*ALWAYS, *_no_filters(entries), *_users_own_programs(entries))
        return cls(git.top, settings, {"GIT_ALLOW_PROTOCOL": _safe_protocols(entries)})

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """What a command prints."""
        command = ["git", "--no-optional-locks"]
        for setting in self.settings:
            command += ["-c", setting]
        inherited = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
        environment = {**inherited, "LANGUAGE": "en", "GIT_TERMINAL_PROMPT": "0", **self.variables}
        try:
            done = subprocess.run(
                [*command, *arguments],
                cwd=self.top,
                env=environment,
                input=stdin,
                capture_output=True,
            )
        except OSError as error:
            if error.filename == "git":
                raise NoRepository("git is not on PATH") from None
            raise NoRepository(f"{self.top} cannot be opened") from None
        if done.returncode != 0:
            cause = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise GitFailed(arguments[0], self.top, cause[-2000:])
        return done.stdout

    def text(self, *arguments: str) -> str:
        """What a command prints, without the last newline."""
        return os.fsdecode(self.run(*arguments)).removesuffix("\n")

    def names(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        """The fields that a command prints under `-z`."""
        return os.fsdecode(self.run(*arguments, stdin=stdin)).split("\0")[:-1]

    def ask(self, *arguments: str) -> str | None:
        """What a command prints, or None where failing is its way to say no."""
        try:
            return self.text(*arguments)
        except (GitFailed, NoRepository):
            return None

    def own_file(self, name: str) -> Path:
        """Where git keeps one of its own files, such as the index."""
        return self.top / self.text("rev-parse", "--git-path", name)

    def using(self, *settings: str, **variables: str) -> "Git":
        """The same repository, with more settings or variables."""
        return replace(
            self, settings=(*self.settings, *settings), variables={**self.variables, **variables}
        )

    @contextmanager
    def scratch_index(self) -> Iterator["Git"]:
        """The same repository with an empty, throwaway index."""
        with tempfile.TemporaryDirectory(prefix=_scratch_prefix(os.getpid())) as folder:
            yield self.using("core.sparseCheckout=false", GIT_INDEX_FILE=f"{folder}/index")

    @contextmanager
    def scratch_objects(self) -> Iterator["Git"]:
        """The same repository, whose new objects are thrown away unless they are kept."""
        with tempfile.TemporaryDirectory(prefix=_scratch_prefix(os.getpid())) as folder:
            alternates = Path(folder, "info/alternates")
            alternates.parent.mkdir()
            alternates.write_bytes(os.fsencode(self.own_file("objects")))
            yield self.using(GIT_OBJECT_DIRECTORY=folder)

    def keep_objects(self, scratch: "Git") -> None:
        """Stores what `scratch_objects` holds. No ref leads to it, so git prunes it in time."""
        made = scratch.own_file("objects").glob("??/*")
        ids = "".join(f"{path.parent.name}{path.name}\n" for path in made)
        if ids:
            pack = scratch.run("pack-objects", "-q", "--window=0", "--stdout", stdin=ids.encode())
            self.run("unpack-objects", "-q", stdin=pack)


@dataclass(frozen=True)
class Setting:
    """One entry of git's config."""

    key: str
    value: str
    by_repository: bool


def top_of(folder: str | Path) -> Path:
    """The top of the working tree that holds a folder."""
    try:
        top = Path(Git(Path(folder)).text("rev-parse", "--show-toplevel"))
    except GitFailed as error:
        if error.cause.startswith("not a git repository"):
            raise NoRepository(f"{folder} is not in one") from None
        raise
    # Some people keep their home folder in git. That makes it no project of the folders below.
    if top == Path.home().resolve() and top != Path(folder).resolve():
        raise NoRepository(f"{folder} is in none but that of the home folder")
    return top


def nul_separated(names: Iterable[str]) -> bytes:
    """Input for a command that reads `-z --stdin`, which has no limit on its length."""
    return os.fsencode("".join(f"{name}\0" for name in names))


def remove_git_scratch_of(pid: int) -> None:
    """Removes the throwaway indexes and objects of a process that was killed."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_scratch_prefix(pid)}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _scratch_prefix(pid: int) -> str:
    return f"debate-git-{pid}-"


def _no_filters(entries: list[Setting]) -> list[str]:
    """Even the user's own filter, such as LFS, takes orders from the repository's config."""
    settings = []
    for entry in entries:
        match = FILTER.fullmatch(entry.key)
        if match and "=" in entry.key:
            raise UsageError(f'The git setting "{entry.key}" cannot be switched off. Rename it.')
        if match:
            settings += [f"{entry.key}=", f"{match[1]}.required=false"]
    return settings


def _users_own_programs(entries: list[Setting]) -> list[str]:
    """Settings that put back the user's own ssh and credential helpers over the repository's."""
    settings = []
    theirs = {entry.key for entry in entries if entry.by_repository}
    own = [entry for entry in entries if not entry.by_repository]
    for key in theirs.intersection(FETCH_PROGRAMS):
        settings.append(f"{key}={FETCH_PROGRAMS[key]}")
        settings += [f"{key}={entry.value}" for entry in own if entry.key == key]
    if any(CREDENTIAL_HELPER.fullmatch(key) for key in theirs):
        settings.append("credential.helper=")  # empties the list
        for entry in own:
            if CREDENTIAL_HELPER.fullmatch(entry.key):
                settings.append(f"{entry.key}={entry.value}")
    return settings


def _safe_protocols(entries: list[Setting]) -> str:
    """A remote's upload-pack program cannot be overridden, but HTTP never runs it."""
    if any(entry.by_repository and UPLOAD_PACK.fullmatch(entry.key) for entry in entries):
        return "https:http"
    return "https:http:ssh:file"
