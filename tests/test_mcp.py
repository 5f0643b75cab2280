"""`debate mcp`, through the SDK's own client."""

import asyncio
import json
import threading
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters
from rig.world import LAUNCHER, until

from rebuttal.errors import UsageError
from rebuttal.hosts.mcp import server
from rebuttal.hosts.mcp.arguments import for_a_request, for_a_review
from rebuttal.hosts.mcp.desk import Desk
from rebuttal.model.change import Target
from rebuttal.request.options import Options
from rebuttal.service.tools import settings_here

REQUEST = "codex vs gemini about caching"
HELD = "while not os.path.exists(os.environ['FAKE'] + '/go'): time.sleep(0.05)"


class Editor:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        fields = result.structured_content
        assert fields["text"] == result.content[0].text
        assert result.is_error == (fields["state"] == "error")
        return fields

    async def settled(self, tool, **arguments):
        fields = await self.call(tool, **arguments)
        while fields["state"] == "running":
            fields = await self.call("wait", id=fields["id"])
        return fields


@asynccontextmanager
async def editor_of(world):
    """A desktop app starts its servers outside any project."""
    parameters = StdioServerParameters(
        command=LAUNCHER[0], args=[LAUNCHER[1], "mcp"], env=world.env, cwd=world.home
    )
    async with Client(parameters) as client:
        yield Editor(client)


def test_a_run_outlives_its_server_and_a_question_is_a_state(world):
    asks = {"turn": "r1/challenger", "say": "[ASK_USER: How stale may it be?]", "before": HELD}
    world.script(asks)

    async def scenario():
        async with editor_of(world) as editor:
            arguments = {"folder": str(world.project), "context": ["plan.md"], "seconds": 0}
            begun = await editor.call("start", request=REQUEST, brief="Forty shops.", **arguments)
        id = begun["id"]
        assert begun["state"] == "running"
        assert begun["text"].endswith(f'Next: wait(id="{id}")')
        (world.fake / "go").touch()
        until(lambda: world.events("paused"))

        async with editor_of(world) as editor:
            paused = await editor.settled("wait", id=id)
            assert paused["state"] == "needs_input"
            assert paused["questions"][0]["question"] == "How stale may it be?"
            assert f'Next: answer(id="{id}", question=1, ' in paused["text"]
            done = await editor.settled("answer", id=id, text="Five minutes")
            assert (done["id"], done["state"]) == (id, "done")
            assert "The recommendation of the judge." in done["text"]
            calls = len(world.calls())
            again = await editor.call("answer", id=id, text="Five minutes")
            assert "nothing was changed" in again["text"]
            assert len(world.calls()) == calls

    asyncio.run(scenario())
    first = world.calls("r1/proposer")[0]
    assert first.cwd == str(world.project)
    assert "Forty shops." in first.prompt
    assert "There is no rollback" in first.prompt
    assert "Five minutes" in world.prompt("r2/proposer")


def test_a_review_can_be_cancelled_and_resumed_in_a_projects_own_runs_folder(world):
    world.git("init", "-b", "main")
    world.git("commit", "--allow-empty", "-m", "Start")
    world.write(".debate.yaml", "runs_dir: ../elsewhere\nallow: [claude, codex]\n")
    world.debate("trust")
    world.script({"before": HELD, "say": "I found nothing."})

    async def scenario():
        async with editor_of(world) as editor:
            id = (await editor.call("review", folder=str(world.project), seconds=0))["id"]
            until(world.calls)
            cancelled = await editor.call("cancel", id=id)
            assert (cancelled["state"], world.survivors()) == ("cancelled", [])
            assert f'Next: wait(id="{id}", resume=true)' in cancelled["text"]
            assert (await editor.call("wait", id=id))["state"] == "cancelled"
            (world.fake / "go").touch()
            return await editor.settled("wait", id=id, resume=True)

    done = asyncio.run(scenario())
    assert (done["state"], done["outcome"]) == ("done", "APPROVED")
    assert done["id"].startswith(str(world.folder / "elsewhere"))
    assert "gemini" not in {call.tool for call in world.calls()}


def test_after_a_spent_quota_the_next_call_is_one_that_can_work(world):
    world.script({"tool": "codex", "err": "You have hit your usage limit", "exit": 1})

    async def scenario():
        async with editor_of(world) as editor:
            failed = await editor.settled("start", request=REQUEST, folder=str(world.project))
            id = failed["id"]
            step = f'Next: wait(id="{id}", resume=true, replace=["codex=claude"])'
            assert failed["text"].endswith(step)
            return await editor.settled("wait", id=id, resume=True, replace=["codex=claude"])

    assert asyncio.run(scenario())["state"] == "done"
    assert world.calls("r1/proposer")[-1].tool == "claude"


def test_a_run_that_is_slow_to_prepare_gets_a_ticket_and_starts_once(inside, monkeypatch):
    fetched = threading.Event()

    class SlowDesk(Desk):
        def begin(self, *arguments):
            fetched.wait()
            return super().begin(*arguments)

    monkeypatch.setattr(server, "PATIENCE", 0.1)
    tools = server.Tools(SlowDesk("debate", LAUNCHER[1], None, None, None))

    async def scenario():
        try:
            ticket = (await tools.start(REQUEST)).structured_content["id"]
            fields = (await tools.wait(ticket)).structured_content
        finally:
            fetched.set()
        assert fields["text"].endswith(f'Next: wait(id="{ticket}")')
        while fields["state"] == "running":
            fields = (await tools.wait(fields["id"])).structured_content
        return fields

    done = asyncio.run(scenario())
    assert (done["id"], done["state"]) == (inside.run.name, "done")
    assert len(inside.calls("r1/proposer")) == 1


def test_the_tool_list_is_short_and_bad_input_is_refused_with_its_cause(world):
    here = {"folder": str(world.project)}
    refusals = [
        ("start", {"request": REQUEST}, "Give folder"),
        ("start", {"request": REQUEST, "folder": "/no/such"}, "is not a folder"),
        ("start", {"request": REQUEST, "folder": "a\0b"}, "NUL"),
        ("start", {"request": " ", **here}, "no topic"),
        ("start", {"request": "kiro vs codex about caching", **here}, "add PATH"),
        ("review", {"target": "gone.md", **here}, "is no file in"),
        ("wait", {"id": "19990101"}, "no run"),
        ("cancel", {"id": ""}, "id is empty"),
    ]

    async def scenario():
        async with editor_of(world) as editor:
            for tool, arguments, cause in refusals:
                refusal = await editor.call(tool, **arguments)
                assert refusal["state"] == "error"
                assert cause in refusal["text"]
            return (await editor.client.list_tools()).tools

    tools = asyncio.run(scenario())
    assert [tool.name for tool in tools] == ["start", "review", "wait", "answer", "cancel"]
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    characters_a_token = 3  # JSON schemas take more than this, so the bound is a safe one
    assert len(json.dumps(listed)) < 1500 * characters_a_token
    assert not world.calls()


@pytest.mark.parametrize(
    ("words", "target"),
    [
        ("", None),
        ("uncommitted", Target("uncommitted", "")),
        ("--uncommitted", Target("uncommitted", "")),
        ("base main", Target("branch", "main")),
        ("--base=origin/main", Target("branch", "origin/main")),
        ("commit HEAD~2", Target("commit", "HEAD~2")),
        ("main...fix", Target("range", "main...fix")),
        ("PR #12", Target("pr", "12")),
        ("the last 2 commits", Target("range", "HEAD~2..HEAD")),
    ],
)
def test_the_ways_to_name_a_change(inside, words, target):
    options = for_a_review(words, Options(), settings_here())
    assert (options.format, options.target) == ("change", target)


def test_a_file_is_a_plan_or_a_patch_and_a_flag_in_a_request_is_warned_of(inside):
    inside.write("fix.patch", "")
    settings = settings_here()
    assert for_a_review("plan.md", Options(), settings).format == "review"
    assert for_a_review("fix.patch", Options(), settings).format == "change"
    assert for_a_request("review plan.md", Options(), settings).plan == "plan.md"
    assert "--rounds" in for_a_request("caching --rounds 3", Options(), settings).warnings[0]
    with pytest.raises(UsageError, match="base REF"):
        for_a_review("main", Options(), settings)
