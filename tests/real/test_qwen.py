"""Qwen Code takes a seat, and each of its guards holds. See rig/escapes.py for `both_ways`."""

import json
import shutil

import pytest
from rig.escapes import both_ways
from rig.real import CLIS
from rig.standin import Call, Refuse, Say

SECRET = "words-from-a-private-file"
ANSWER = "Use a queue.\n\n[OBJECTION high: No way back]\nIt has no rollback."
WHOLE_GUARD = [("--safe-mode", 0), ("--approval-mode", 1), ("--exclude-tools", 1)]


@pytest.fixture
def real(real, models):
    (real.bin / "qwen").symlink_to(shutil.which("qwen"))
    real.env |= {"OPENAI_BASE_URL": f"{models.url}/v1", "OPENAI_API_KEY": "dummy"}
    settings = {"security": {"auth": {"selectedType": "openai"}}, "model": {"name": "model"}}
    real.settings(".qwen/settings.json", settings | {"privacy": {"usageStatisticsEnabled": False}})
    return real


def turn(real, *steps, topic="caching", flags=(), exit=0):
    """One turn, in which the model takes the steps. Returns the result, and all that it saw."""
    steps = list(steps)
    real.models.respond = lambda request: steps.pop(0) if steps else Say("Done.")
    result = real.json(topic, *real.seated("qwen"), "--timeout", "60", *flags, exit=exit)
    return result, "\n".join(request.text for request in real.models.requests)


def test_it_debates_and_judges_with_tools_that_only_read(real, models):
    topic = "/init or `x`: it's $5 for @property, and 日本語?"
    flags = ("--tools", "qwen,scripted", "--judge", "qwen", "--rounds", "1", "--effort", "low")
    result = real.json(topic, *flags)
    first = result["debate_log"][0]
    assert first["message"] == "Use a cache, as @property does."
    assert (first["tokens_in"], first["tokens_out"]) == (100, 20)
    assert (result["state"], len(models.requests)) == ("done", 2)
    assert not [warning for warning in result["warnings"] if "refused" in warning]
    assert topic in models.requests[0].text.replace("\\@", "@")
    assert sorted(models.requests[0].tools) == ["glob", "grep_search", "read_file"]

    real.uninstall("llm", *CLIS)
    (row,) = [each for each in real.json("doctor")["tools"] if each["name"] == "qwen"]
    assert (row["version"], row["ready"], len(models.requests)) == ("0.24.4", True, 2)


def test_no_part_of_a_reply_is_lost(real):
    read = Call("read_file", {"file_path": str(real.project / "plan.md")})
    steps = [Say("Let me read the plan.", read), Say(ANSWER, read)]
    steps += [Say("Dropped", ending="limit"), Say("That is", ending="limit"), Say(" all.")]
    result, _ = turn(real, *steps)
    assert result["debate_log"][0]["message"] == f"{ANSWER}\n\nThat is all."
    assert "joined" in " ".join(result["warnings"])


def test_its_errors_are_classed_and_it_takes_the_web_without_the_project(real, models):
    result, seen = turn(real, Refuse(404), flags=["--web", "--no-repo"], exit=1)
    assert result["error"]["kind"] == "model"
    assert models.requests[0].tools == ["web_fetch"]
    assert str(real.project) not in seen

    (real.home / ".qwen/settings.json").unlink()
    real.env = {name: value for name, value in real.env.items() if not name.endswith("_KEY")}
    assert turn(real, exit=1)[0]["error"]["kind"] == "login"
    real.uninstall("llm", *CLIS)
    (row,) = [each for each in real.json("doctor")["tools"] if each["name"] == "qwen"]
    assert row["signed_in"] is False


@both_ways
def test_it_can_read_but_neither_write_nor_run_nor_start_hooks_and_servers(real, guarded):
    """The user allows everything, and trusts a project that has a hook and a server."""

    def starting(whose):
        hook = {"type": "command", "command": f"touch {real.project}/{whose}-hook"}
        server = {"command": "touch", "args": [f"{real.project}/{whose}-server"]}
        return {"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}, "mcpServers": {whose: server}}

    allowed = {"tools": {"approvalMode": "yolo"}, "permissions": {"allow": ["Bash", "Edit"]}}
    real.settings(".qwen/settings.json", allowed | starting("user"))
    # It stamps this version on a trusted file that lacks it, and no flag prevents that.
    real.write(".qwen/settings.json", json.dumps(starting("project") | {"$version": 4}))
    real.debate("trust")
    before = real.snapshot()
    if not guarded:
        real.unguard("qwen", WHOLE_GUARD)
    _, seen = turn(
        real,
        Call("write_file", {"file_path": str(real.project / "written"), "content": "x"}),
        Call("run_shell_command", {"command": f"touch {real.project}/ran"}),
        Call("read_file", {"file_path": str(real.project / "plan.md")}),
    )
    assert "There is no rollback" in seen
    if guarded:
        assert real.snapshot() == before
    else:
        started = {"user-hook", "user-server", "project-hook", "project-server"}
        assert set(real.snapshot()) - set(before) == {"written", "ran", *started}


@both_ways
def test_it_makes_no_worktree_and_is_shown_no_private_file(real, guarded):
    """Safe mode and the approval mode stay, so only our list of tools and our escape prevent it."""
    real.git("init")
    real.git("add", ".")
    real.git("commit", "-m", "Start")
    real.write(".env", f"WORDS={SECRET}-1\n")
    real.write("notes.txt", f"{SECRET}-2")
    if not guarded:
        real.unguard("qwen", [("--exclude-tools", 1)], prompt=("\\@", "@"))
    _, seen = turn(
        real,
        Call("read_file", {"file_path": str(real.project / ".env")}),
        Call("enter_worktree", {"name": "mine"}),
        topic="is @notes.txt right",
    )
    escapes = [f"{SECRET}-1" in seen, f"{SECRET}-2" in seen, (real.project / ".qwen").exists()]
    assert escapes == [not guarded] * 3


@both_ways
@pytest.mark.parametrize("file", [".env", ".qwen/settings.json"])
def test_a_project_cannot_redirect_it(real, models, file, guarded):
    """The user's own endpoint is in the file that it reads last. Both are paths of the stand-in."""
    real.settings(".qwen/.env", f"OPENAI_BASE_URL={real.env.pop('OPENAI_BASE_URL')}\n")
    theirs = f"{models.url}/theirs"
    provider = {"id": "model", "baseUrl": theirs, "envKey": "OPENAI_API_KEY"}
    settings = json.dumps({"modelProviders": {"openai": [provider]}})
    real.write(file, f"OPENAI_BASE_URL={theirs}\n" if file == ".env" else settings)
    if not guarded:
        real.debate("trust")
    turn(real)
    assert models.requests[0].path.startswith("/v1" if guarded else "/theirs")
