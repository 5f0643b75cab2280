"""What the benchmarks share. They borrow the tests' fake tools and stand-in."""

import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT / "tests"), str(ROOT / "scripts")]

WORDS = """
    the a design needs measured answer since load may grow cache queue index write read fails
    under retry. deploy, rollback latency budget owner schema tenant limit when unless because we
    should could not every request store.
"""


def timed(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def run_sealed(script, *arguments):
    """Installs the real CLIs, and runs a script where they can reach only the stand-in."""
    rig = ROOT / "tests/rig"
    clis = subprocess.check_output([rig / "install-clis"], text=True).strip()
    command = [rig / "sealed", sys.executable, script, *arguments]
    return subprocess.run(command, env=os.environ | {"SEALED_PATH": clis}).returncode


def spread(figures, digits=2):
    """The median, then the least and the most."""
    low, middle, high = (
        f"{each:.{digits}f}" for each in (min(figures), statistics.median(figures), max(figures))
    )
    return middle if low == high else f"{middle} ({low}-{high})"


def filler(size, seed=0):
    """Words in a seeded order. A repeated sentence would set off gemini's loop detector."""
    return " ".join(random.Random(seed).choices(WORDS.split(), k=size // 3))[:size]


def table(*rows):
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("| " + " | ".join(map(str, row)) + " |")
    print()
