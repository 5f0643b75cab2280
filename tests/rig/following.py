"""What the tests of `reopen` and `recheck` share."""

import json

from rebuttal import DebateOrchestrator

SAME_ON_A_RESUME = ("state", "parent", "ended", "objections", "verdict", "findings")


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def new_calls(world):
    """The calls since this was last asked."""
    calls = world.calls()
    (world.fake / "calls.jsonl").write_text("")
    return calls


def resumes_from_every_prefix(world, whole):
    """The latest run, which gave `whole` and made every logged call. Needs the `inside` fixture."""
    prompts = {call.turn: call.prompt for call in new_calls(world)}
    lines = (world.run / "journal.jsonl").read_bytes().splitlines(keepends=True)
    for cut in range(1, len(lines)):
        folder = world.folder / f"cut{cut}"
        folder.mkdir()
        (folder / "journal.jsonl").write_bytes(b"".join(lines[:cut]))
        finished = {event["key"] for event in map(json.loads, lines[:cut]) if "gist" in event}
        result = DebateOrchestrator(on_question=lambda question: "Ten").resume(str(folder))

        resumed = json.loads(json.dumps(result.to_dict()))
        for name in SAME_ON_A_RESUME:
            assert resumed.get(name) == whole.get(name), f"{name}, cut after line {cut}"
        made = sorted((call.turn, call.prompt) for call in new_calls(world))
        assert made == sorted(each for each in prompts.items() if each[0] not in finished)
