"""A throwaway home, project and PATH, in which the real command line meets only fake tools."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil

RIG = Path(__file__).resolve().parent
ROOT = RIG.parents[1]
LAUNCHER = [sys.executable, str(ROOT / "scripts/debate.py")]
PLAN = "# Move sessions to Redis\n\nWe keep sessions in one Redis node.\nThere is no rollback.\n"
REQUESTS = {
    "challenge": ["codex vs gemini about caching"],
    "dialogue": ["claude and codex discuss caching", "--rounds", "2"],
    "consensus": ["claude and codex until they agree on caching", "--rounds", "4"],
    "personas": ["caching", "--format", "personas", "--rounds", "1"],
    "review": ["review", "plan.md", "--rounds", "1"],
    "change": ["review", str(ROOT / "tests/data/plan.patch"), "--format", "change"],
    "panel": ["claude vs codex vs gemini about caching"],
}


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.02)
    return value


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class World:
    def __init__(self, folder, cache, tools=("claude", "codex", "gemini")):
        self.folder = Path(folder).resolve()
        self.home, self.project, self.bin, self.fake = (
            self.folder / name for name in ("home", "app", "bin", "fake")
        )
        self.tmp = self.folder / "tmp"
        for path in (self.home, self.project, self.bin, self.fake, self.tmp):
            path.mkdir(parents=True)
        self.runs = self.home / "agent-debates"
        self.env = {
            "HOME": self.home,
            "PATH": self.bin,
            "FAKE": self.fake,
            "XDG_CACHE_HOME": cache,
            "LANG": "C.UTF-8",
        }
        self.env = {name: str(value) for name, value in self.env.items()} | {"DEBATE_DEBUG": "1"}
        self.env["TMPDIR"] = str(self.tmp)
        (self.bin / "git").symlink_to(shutil.which("git"))
        self.write("plan.md", PLAN)
        self._rules = 0
        self.script()
        self.install(*tools)

    def install(self, *tools):
        for tool in tools:
            start = f"import sys\nsys.path.insert(0, {str(RIG.parent)!r})\n"
            self.program(tool, start + "from rig import fake_tool\nsys.exit(fake_tool.main())\n")

    def program(self, name, code):
        (self.bin / name).write_text(f"#!{sys.executable} -IS\n{code}")
        (self.bin / name).chmod(0o755)

    def uninstall(self, *tools):
        for tool in tools:
            (self.bin / tool).unlink()

    def script(self, *rules):
        """See fake_tool.py. The first rule that fits a call decides it."""
        self._rules += 1
        numbered = [rule | {"id": f"{self._rules}-{place}"} for place, rule in enumerate(rules)]
        (self.fake / "rules.new").write_text(json.dumps(numbered))
        (self.fake / "rules.new").replace(self.fake / "rules.json")

    def write(self, name, content):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def configure(self, settings):
        path = self.home / ".config/rebuttal/config.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(settings if isinstance(settings, str) else json.dumps(settings))

    def git(self, *arguments):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run(
            ["git", *who, *arguments],
            cwd=self.project,
            env=self.env,
            check=True,
            capture_output=True,
        )

    def start(self, *arguments, **options):
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }
        options = streams | {"cwd": self.project, "env": self.env, "encoding": "utf-8"} | options
        return subprocess.Popen([*LAUNCHER, *map(str, arguments)], **options)

    def debate(self, *arguments, exit=0, input=None, **options):
        """Runs the command, and checks its exit status unless `exit` is None."""
        with self.start(
            *arguments, **({"stdin": subprocess.PIPE} if input is not None else {}), **options
        ) as process:
            try:
                out, err = process.communicate(input, timeout=150)
            except subprocess.TimeoutExpired:
                process.terminate()
                raise
        assert "Traceback" not in out + err, (out + err)[-1500:]
        assert exit in (None, process.returncode), (
            f"exit {process.returncode}\n{out[-600:]}\n{err[-1500:]}"
        )
        return SimpleNamespace(out=out, err=err, all=out + err, exit=process.returncode)

    def json(self, *arguments, **options):
        return json.loads(self.debate(*arguments, "--json", **options).out)

    def logged(self, name):
        path = self.fake / f"{name}.jsonl"
        lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
        return [SimpleNamespace(**json.loads(line)) for line in lines]

    def calls(self, turn=None):
        return [call for call in self.logged("calls") if turn in (None, call.turn)]

    def prompt(self, turn):
        return self.calls(turn)[-1].prompt

    @property
    def run(self):
        """The folder of the latest run."""
        return max(
            self.runs.glob("*/journal.jsonl"), key=lambda path: path.stat().st_mtime_ns
        ).parent

    def events(self, kind=None):
        lines = (self.run / "journal.jsonl").read_bytes().split(b"\n")[:-1]
        return [event for event in map(json.loads, lines) if kind in (None, event["type"])]

    def survivors(self):
        return [
            each.pid for each in self.logged("calls") + self.logged("children") if alive(each.pid)
        ]
