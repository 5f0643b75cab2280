"""A plan review by Rebuttal and by multi-model-debate: python benchmarks/compare.py [REPEATS]

Both drive the real claude, codex and gemini, sealed, against a stand-in that answers each call
with 3 KB after 2 s.
It installs the peer and the CLIs, then starts itself again inside the seal.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import count, pairwise
from pathlib import Path

import psutil
from common import filler, spread, table, timed
from rig.real import RealWorld, verdict_or
from rig.replies import schema_in
from rig.standin import Say, StandIn
from rig.world import LAUNCHER, RIG

PEER = "multi-model-debate==1.0.1"
REPLY, LATENCY, PLAN = 3000, 2.0, 10_000
FAULTS = 3  # in each critic's opening
SENT = "tools system systemInstruction instructions messages input contents"  # of a request
TOOLS = ("claude", "codex", "gemini")
# Each case, whether its models give way, and the goals for our share of the seconds and the bytes.
CASES = (
    ("they never agree", False, 0.5, 0.4),
    ("the strategist concedes at once", True, 0.25, 0.2),
)
numbers = count()


def for_us(request, agree):
    text, seed = request.text, next(numbers)
    if schema_in(text):
        explanation = filler(REPLY - 600, seed)
        return verdict_or("", request, explanation=explanation, winner="Otter")  # codex, as below
    markers = markers_for(text[text.rindex("## Your task") :], agree, seed)
    share = REPLY // len(markers)
    points = [f"{marker} {filler(share - len(marker), next(numbers))}" for marker in markers]
    return Say("\n\n".join(points))


def markers_for(task, agree, seed):
    """The moves that a prompt asks for. A critic that never agrees only repeats itself."""
    if "Critique the plan" in task:
        titles = [f"Fault {seed}-{number} would lose data under load" for number in range(FAULTS)]
        return [f"[OBJECTION high: {title}]" for title in titles]
    owed = re.search(r"Answer each of (.*?) with", task)
    if owed:
        return [f"[{'CONCEDE' if agree else 'DEFEND'} {id}]" for id in owed[1].split(", ")]
    if agree:
        return ["[CONVERGED]"]
    answered = re.search(r"For your own (.*?):", task)
    if answered:
        return [f"[MAINTAIN {id}]" for id in answered[1].split(", ")]
    return ["My objections stand."]


def for_them(request, agree):
    seed = next(numbers)
    if "neutral judge" in request.text:
        return Say(f"WINNER: codex\n\nREASONING: {filler(REPLY, seed)}")
    issues = [
        {
            "id": f"ISSUE-00{n}",
            "severity": "HIGH",
            "claim": filler(REPLY // FAULTS - 60, next(numbers)),
        }
        for n in range(FAULTS)
    ]
    return Say(json.dumps({"has_new_issues": not agree, "issues": issues}))


def repeated_share(requests):
    """Of the text sent, less ids and metadata, the share that an earlier request began with."""
    earlier, repeated, sent = [], 0, 0
    for request in requests:
        parts = [request.body.get(key) for key in SENT.split()]
        text = re.sub(r'"id": "[^"]*"|cc_version=[^;]*', "", json.dumps(parts))
        repeated += max((len(os.path.commonprefix([text, each])) for each in earlier), default=0)  # noqa: RUF071
        sent += len(text)
        earlier.append(text)
    return repeated / sent


def running_tools():
    pids = set()
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if {Path(word).name for word in process.cmdline()[:2]} & set(TOOLS):
                pids.add(process.pid)
    return pids


def in_series(running):
    """A call follows the last one if no tool was running at both. Load does not change that."""
    return 1 + sum(earlier.isdisjoint(later) for earlier, later in pairwise(running))


def review(command, speak, agree):
    running = []

    def respond(request):
        running.append(running_tools())
        time.sleep(LATENCY)
        return speak(request, agree)

    with StandIn(respond) as models:
        world = RealWorld(tempfile.mkdtemp(dir=Path.home()), models, tools=TOOLS)
        (world.home / ".config/rebuttal/config.yaml").unlink()
        world.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"  # the peer needs it, and we remove it
        world.write("plan.md", f"# The plan\n\n{filler(PLAN)}")
        world.git("init")
        seconds = timed(world.host, *command, "start", "plan.md")
    requests = models.requests
    return {
        "s": seconds,
        "KB": sum(each.size for each in requests) / 1000,
        "calls": len(requests),
        "series": in_series(running),
        "repeat": repeated_share(requests),
    }


def compare(peer, repeats):
    products = {"ours": (LAUNCHER, for_us), "theirs": ([peer], for_them)}
    rows, notes = [("Measure", "Rebuttal", "multi-model-debate", "Ratio", "Goal")], []

    def row(title, figures, digits, goal):
        ratio = statistics.median(figures[0]) / statistics.median(figures[1])
        rows.append((title, *(spread(each, digits) for each in figures), f"{ratio:.3f}", goal))

    def seconds_for(*command):
        return timed(subprocess.run, command, capture_output=True, check=True)

    # This fills the bytecode cache, as pip did theirs, and leaves a run for `status`.
    seconds_for(*LAUNCHER, "demo")
    for case, agree, *goals in CASES:
        runs = [[review(*product, agree) for product in products.values()] for _ in range(repeats)]
        for title, key, digits, goal in (
            ("Seconds", "s", 1, goals[0]),
            ("KB sent", "KB", 0, goals[1]),
        ):
            row(
                f"{title}, {case}",
                [[run[key] for run in side] for side in zip(*runs, strict=True)],
                digits,
                goal,
            )
        notes += [
            (case, name, run["calls"], run["series"], f"{run['repeat']:.0%}")
            for name, run in zip(products, runs[0], strict=True)
        ]
    for ours in ("--help", "status"):
        pairs = [(seconds_for(*LAUNCHER, ours), seconds_for(peer, "--help")) for _ in range(21)]
        row(f"Seconds, `{ours}` beside its `--help`", list(zip(*pairs, strict=True)), 3, 0.25)
    table(*rows)
    table(("Case", "Product", "Calls", "In series", "Repeats an earlier prefix"), *notes)


def main():
    if os.environ.get("REBUTTAL_SEALED"):
        return compare(sys.argv[1], int(sys.argv[2]))
    venv = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rebuttal-rig/peer"
    if not (venv / "bin/multi-model-debate").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "--quiet", PEER], check=True)
    clis = subprocess.check_output([RIG / "install-clis"], text=True).strip()
    inside = [
        RIG / "sealed",
        sys.executable,
        __file__,
        venv / "bin/multi-model-debate",
        *(sys.argv[1:] or ["5"]),
    ]
    return subprocess.run(inside, env=os.environ | {"SEALED_PATH": clis}).returncode


if __name__ == "__main__":
    sys.exit(main())
