"""A world whose tools are the real CLIs, talking to the stand-in. Only for use inside `sealed`."""

import json
import os
import shutil
import subprocess
import sys

from rig.replies import fill, schema_in
from rig.standin import Call, Say
from rig.world import World

CLIS = ("claude", "codex", "gemini", "opencode", "copilot")
# The second versions that install-clis provides, and the tool that each is a version of.
OTHER_VERSIONS = {"opencode2": "opencode", "old-claude": "claude", "old-codex": "codex"}
SEATED = (*CLIS, "opencode2")
OVER_ACP = [("gemini", "--acp"), ("opencode", "acp"), ("opencode2", "acp")]


def verdict_or(text, request, **judge):
    """A fitting object where the prompt asks for one, else `text`. claude wants it in a call."""
    if not (schema := schema_in(request.text)):
        return Say(text)
    ruling = fill(
        schema, **{name: value for name, value in judge.items() if name in schema["properties"]}
    )
    return (
        Call("StructuredOutput", ruling)
        if "StructuredOutput" in request.tools
        else Say(json.dumps(ruling))
    )


class RealWorld(World):
    def __init__(self, folder, models, tools=CLIS):
        assert os.environ.get("REBUTTAL_SEALED"), "the real CLIs run only inside tests/rig/sealed"
        super().__init__(folder, os.path.expanduser("~/.cache"), tools=["scripted"])
        self.models = models
        self.env |= models.configure(self.home) | {
            "PATH": f"{self.bin}:{os.path.expanduser('~/.bin')}"
        }
        self.configure({"tools": {"scripted": {"command": ["scripted"]}}, "retry": {"delay": 0}})
        for tool in tools:
            (self.bin / tool).symlink_to(shutil.which(tool))
        self.program(
            "llm",
            f"import os, sys\npython = {sys.executable!r}\n"
            "os.execv(python, [python, '-m', 'llm', *sys.argv[1:]])",
        )

    def use(self, program):
        """The name of the tool that a program is. A second version takes the first one's place."""
        name = OTHER_VERSIONS.get(program, program)
        link = self.bin / name
        if name != program and link.is_symlink():
            link.unlink()
            link.symlink_to(shutil.which(program))
        return name

    def seated(self, program):
        """The flags of a debate in which the program has one turn, and a script does the rest."""
        return "--tools", f"{self.use(program)},scripted", "--judge", "scripted", "--rounds", "1"

    def settings(self, name, more):
        """Adds to a tool's own settings file in the home folder."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        old = path.read_text() if path.exists() else ""
        path.write_text(
            old + more if isinstance(more, str) else json.dumps(json.loads(old or "{}") | more)
        )

    def unguard(self, tool, words=(), variables=(), restore=None, prompt=None):
        """Wraps a tool so as to take a guard away. `words` are flags and their counts of values."""
        name = self.use(tool)
        (self.bin / name).unlink()
        self.program(
            name,
            f"""
import os, sys, tempfile
argv = sys.argv[1:]
for start, values in {list(words)!r}:
    for at in reversed([at for at in range(len(argv)) if " ".join(argv[at:]).startswith(start)]):
        del argv[at : at + 1 + values]
for name in {list(variables)!r}:
    os.environ.pop(name, None)
os.environ.update({dict(restore or ())!r})
if change := {prompt!r}:
    file = tempfile.TemporaryFile("w+")
    file.write(sys.stdin.read().replace(*change))
    file.seek(0)
    os.dup2(file.fileno(), 0)
os.execv({shutil.which(tool)!r}, [{name!r}, *argv])
""",
        )

    def host(self, *command, input=""):
        env = self.env | {"PWD": str(self.project)}
        done = subprocess.run(
            command,
            input=input,
            cwd=self.project,
            env=env,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    def snapshot(self):
        files = [
            path for path in self.project.rglob("*") if path.is_file() and ".git" not in path.parts
        ]
        return {str(path.relative_to(self.project)): path.read_bytes() for path in files}
