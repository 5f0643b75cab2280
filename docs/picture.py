"""Redraws the README's picture from a run of the demo: PYTHONPATH=scripts python docs/picture.py"""

import io
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console

from rebuttal.service.history import load
from rebuttal.views import terminal
from rebuttal.views.report import report
from rebuttal.views.state import turn_title

with tempfile.TemporaryDirectory() as runs:
    subprocess.run(
        [sys.executable, "-m", "rebuttal", "demo", "--runs-dir", runs],
        check=True,
        capture_output=True,
    )
    run = load(next(Path(runs).glob("*/")))
console = Console(record=True, width=100, file=io.StringIO(), force_terminal=True)
turn = run.turns["r1/challenger"]
console.print(
    terminal.said(run, turn.role, turn_title(run, turn), turn.text),
    terminal.checked(run.batches[turn.key]),
    "",
)
console.print(terminal.verdict_panel(report(run, run.verdict, full=False)))
picture = console.export_svg(title="debate demo (scripted speakers; an excerpt)")
Path(__file__).with_name("demo.svg").write_text(
    re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)
)
