"""What the plan gate's hook costs while the gate is off: python benchmarks/gate.py"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from common import ROOT, spread, table, timed

TRIES = 30


def seconds(command, environment):
    options = {"shell": True, "env": environment, "input": b"{}", "check": True}
    return spread([timed(subprocess.run, command, **options) for _ in range(TRIES)], digits=3)


def main():
    (entry,) = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]["PreToolUse"]
    with tempfile.TemporaryDirectory() as home:
        path = str(Path(sys.executable).parent)
        environment = {"HOME": home, "PATH": path, "CLAUDE_PLUGIN_ROOT": str(ROOT)}
        table(
            ["Command", f"Seconds, of {TRIES} tries"],
            ["The hook, with the gate off", seconds(entry["hooks"][0]["command"], environment)],
            ["A Python that does nothing", seconds("python3 -c pass", environment)],
        )


if __name__ == "__main__":
    main()
