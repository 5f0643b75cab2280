"""Runs under kill -9, signals and tool faults: python benchmarks/chaos.py [SEEDS [FIRST]]

Each seed makes one kind of run, and then a run that follows on from it. Both are struck, and
resumed to their end. A seed fails if a finished turn is lost or paid for twice, a process or a
temporary folder is left, the project or the earlier run is changed, or a traceback is printed. The
seeds fix the faults and the delays; where in the run a signal lands also depends on the machine.
"""

import json
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
from common import table
from rig.repository import Repository
from rig.world import PLAN, REQUESTS, World, until

FAULTS = [
    {"exit": 1, "err": "status 529 overloaded"},
    {"exit": 1, "err": "Quota exceeded"},
    {"exit": 42},
    {"out": ""},
    {"out": '{"type": "resu'},
    {"before": "os.kill(os.getpid(), 9)"},
    {"before": "import signal; signal.signal(15, signal.SIG_IGN); time.sleep(300)"},
    {
        "before": "if not os.fork(): os.setsid(); log('children', pid=os.getpid()); "
        "time.sleep(300); os._exit(0)"
    },
    {"say": "[ASK_USER: What about <turn>?]"},
]
BLOWS = [
    signal.SIGKILL,
    signal.SIGKILL,
    signal.SIGKILL,
    signal.SIGTERM,
    signal.SIGINT,
    signal.SIGHUP,
    "cancel",
]
TURNS = [
    *("r1/*", "r2/*", "m*", "opening/*", "critique*", "defence*", "answer/*", "find/*", "check/*"),
    *("verdict/*", "final/*", "rule/*", "*"),
]
LATER_TURNS = ["reopen*", "recheck*", "revise/*", "verdict/*", "*"]

STANCES = ["--stance", "Redis", "--stance", "SQLite"]
PROBED = {
    "probes, uncommitted": ["review", "--uncommitted"],
    "probes, a commit": ["review", "--commit", "HEAD"],  # its seats read a copy of the tree
}
KINDS = {
    **REQUESTS,
    "opinion": ["ask", "claude,codex,gemini", "Is caching wise?"],
    "two stances": ["Which store?", *STANCES],
    "three stances": ["Which store?", *STANCES, "--stance", "Postgres"],
    **PROBED,
}
REOPEN = ["reopen", "Traffic will triple", "--rounds", "2"]
RULE_AGAIN = ["reopen", "--judge", "gemini"]
RECHECKS = [["recheck"], ["recheck", "--probes-only"], REOPEN, ["recheck"]]
SEQUELS = {
    "opinion": [REOPEN],
    "consensus": [REOPEN],
    "review": [["recheck"], ["reopen", "--revise"], REOPEN, RULE_AGAIN],
    **dict.fromkeys(PROBED, RECHECKS),
}
# The probe leaves a process of its own behind, which bears the name of its world.
FINDING = """[OBJECTION blocker: It subtracts]
See total.sh:1.

[PROBE]
```sh
bash -c 'sleep 300; true' {world} &
sleep 0.2; test "$(sh total.sh 2 1)" = 3
```

[OBJECTION medium: Input is unchecked]
"""


class Trial:
    """One seed, in a world of its own."""

    def __init__(self, seed, world):
        self.world = world
        self.chance = random.Random(seed)
        lap, place = divmod(seed, len(KINDS))
        self.kind = list(KINDS)[place]
        sequels = SEQUELS.get(self.kind, [REOPEN, RULE_AGAIN])
        self.sequel = sequels[(lap + place) % len(sequels)]
        self.repository = Repository(world)
        self.earlier_runs = set()
        self.tally = Counter(seeds=1)

    def play(self):
        self.world.configure({"retry": {"delay": 0.05}})
        if self.kind in PROBED:
            self.make_a_faulty_change()
        first = self.see_through(KINDS[self.kind], TURNS)
        parent = self.run
        saved = (parent / "journal.jsonl").read_bytes()

        self.earlier_runs.add(parent)
        self.mend_the_subject()
        second = self.see_through(self.sequel, LATER_TURNS)
        assert second["parent"] == first["id"]
        assert (parent / "journal.jsonl").read_bytes() == saved, "the earlier run was changed"
        self.tally["tool faults"] = len(list(self.world.fake.glob("used-*")))
        return self.tally

    def make_a_faulty_change(self):
        if bwrap := shutil.which("bwrap"):
            (self.world.bin / "bwrap").symlink_to(bwrap)
        Repository.started(self.world).commit("Add up", {"total.sh": "echo $(($1 + $2))\n"})
        self.repository.write({"total.sh": "echo $(($1 - $2))\n"})
        self.commit_if_commits_are_reviewed()

    def mend_the_subject(self):
        self.world.write("plan.md", PLAN + "A flag turns it off.\n")
        if self.kind in PROBED:
            self.repository.write({"total.sh": "echo $(($2 + $1))\n"})
            self.commit_if_commits_are_reviewed()

    def commit_if_commits_are_reviewed(self):
        if "--commit" in KINDS[self.kind]:
            self.repository.commit("Work on the total")

    def script_the_tools(self, turns):
        faults = []
        for _ in range(self.chance.randrange(6)):
            fault, turn = self.chance.choice(FAULTS), self.chance.choice(turns)
            faults.append(fault | {"turn": turn, "times": 1})
        finding = FINDING.format(world=self.world.folder.name)
        prefers = self.chance.choice(["steady", "first"])
        self.world.script(
            *faults,
            {"turn": "find*/reviewer1", "say": finding},
            {"turn": "check/*", "say": "[CONCEDE O1] It does.\n[DEFEND O2] Callers check."},
            {"before": "time.sleep(0.05)", "judge": {"prefers": prefers}},
        )

    def see_through(self, arguments, turns):
        """Takes one run to its verdict through every blow, and returns its JSON."""
        world, chance = self.world, self.chance
        self.script_the_tools(turns)
        project = self.repository.state()
        blows = chance.choices(BLOWS, k=chance.randint(1, 3))
        for _ in range(20):
            before, calls, began = self.finished(), len(world.calls()), time.time()
            flags = ["--wait", "100"] if chance.random() < 0.3 else []
            self.disturb([*arguments, *flags], blows.pop() if blows else None)
            assert before.items() <= self.finished().items(), "a finished turn was lost"
            again = before.keys() & {call.turn for call in world.calls()[calls:] if call.at > began}
            assert not again, f"paid twice for {again}"
            status = world.json("status", self.run.name)
            if status["state"] == "done":
                break
            arguments = ["resume", status["id"]]
            if status["state"] == "needs_input":
                question = next(each for each in status["questions"] if each["answer"] is None)
                arguments = ["answer", status["id"], "--question", question["id"], "Yes"]
        assert status["state"] == "done", status
        assert len(self.events("turn")) == len(self.finished()), "a turn was recorded twice"
        assert self.repository.state() == project, "the project was changed"
        self.check_that_nothing_is_left()

        result = world.json("show", self.run.name)
        probes = [probe["shows"] for probe in result.get("probes", [])]
        assert "broken" not in probes, "a blow was taken for a probe's result"
        if self.kind in PROBED and shutil.which("bwrap"):
            assert "not_run" not in probes, "a blow kept a probe from running"
        self.tally["probe results"] += len(probes) - probes.count("not_run")
        self.tally.update({"runs": 1, "finished turns": len(self.finished())})
        return result

    def disturb(self, arguments, blow):
        """Runs one command, and strikes whichever process holds the run."""
        # A session first copies trees and runs saved probes, so some blows come before any call.
        is_early = "--probes-only" in self.sequel or self.chance.random() < 0.3
        progress = (lambda: self.events("opened")) if is_early else self.world.calls
        delay, so_far = self.chance.uniform(0, 0.6), len(progress())
        process = self.world.start(*arguments, "--timeout", "3")
        until(lambda: len(progress()) > so_far or process.poll() is not None, 60)
        with suppress(subprocess.TimeoutExpired):
            process.wait(delay if blow else 0)
        if blow and process.poll() is None:
            self.tally["cancel" if blow == "cancel" else blow.name] += 1
            if blow == "cancel":
                self.world.debate("cancel", self.run.name)
            elif blow == signal.SIGKILL and "--wait" in arguments:
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(self.events("opened")[-1]["pid"]).kill()
            else:
                process.send_signal(blow)
        output = "".join(process.communicate(timeout=120))
        assert "Traceback" not in output and process.returncode != 2, output

    def check_that_nothing_is_left(self):
        with suppress(TimeoutError):
            until(lambda: not self.processes(), 5)
        assert not (left := self.processes()), f"a process was left: {left}"
        assert not (left := list(self.world.tmp.iterdir())), f"a temporary folder was left: {left}"
        assert not list(self.run.rglob("total.sh")), "a copy of the tree was left with the run"
        for log in self.run.glob("worker.log"):
            assert "Traceback" not in log.read_text(), log.read_text()

    def processes(self):
        """Tools, workers, watchers and sandboxes all name their world, as do their children."""
        name, found = self.world.folder.name, []
        for process in psutil.process_iter(["cmdline", "environ"]):
            if name in str(process.info):
                found.append(process.info["cmdline"])
        return found + self.world.survivors()

    @property
    def run(self):
        """The folder of the run at hand, once it has one."""
        folders = {path.parent for path in self.world.runs.glob("*/journal.jsonl")}
        return min(folders - self.earlier_runs, default=None)

    def events(self, kind):
        if self.run is None:
            return []
        lines = (self.run / "journal.jsonl").read_bytes().split(b"\n")[:-1]
        return [event for event in map(json.loads, lines) if event["type"] == kind]

    def finished(self):
        return {event["key"]: event for event in self.events("turn")}


def attempt(seed, cache):
    with tempfile.TemporaryDirectory(prefix="chaos-") as folder:
        trial = Trial(seed, World(folder, cache))
        name = f"Seed {seed} ({trial.kind}, then {' '.join(trial.sequel)})"
        try:
            tally = trial.play()
        except (AssertionError, TimeoutError, subprocess.TimeoutExpired) as error:
            print(f"{name} failed: {error!r}", file=sys.stderr)
            return Counter(seeds=1, failed=1)
    print(f"{name} passed.", file=sys.stderr)
    return tally


def main(count=200, first=0):
    seeds = range(first, first + count)
    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(2) as pool:
        total = sum(pool.map(lambda seed: attempt(seed, cache), seeds), Counter())
    names = [*sorted(total.keys() - {"failed"}), "failed"]
    table(names, [total[name] for name in names])
    return bool(total["failed"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:3])))
