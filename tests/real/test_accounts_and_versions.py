"""A first run works whatever the user's plan, keys and versions, or says what to change."""

import shutil

import pytest
from rig.real import CLIS, SEATED
from rig.standin import Refuse

KEY = "sk-ant-api03-made-up-for-this-test-0123456789"
NO_ALLOWANCE = (
    "You exceeded your current quota, please check your plan and billing details.\n"
    "* Quota exceeded for metric: generate_content_free_tier_requests, limit: 0, model: pro"
)


def doctor(real, tool):
    real.uninstall("llm", *(each for each in CLIS if each != tool))
    (row,) = [each for each in real.json("doctor")["tools"] if each["name"] == tool]
    return row


def subscribe(real):
    login = {"accessToken": "made-up", "expiresAt": 4e12, "scopes": ["user:inference"]}
    real.settings(".claude/.credentials.json", {"claudeAiOauth": login})
    real.env["ANTHROPIC_API_KEY"] = KEY


def test_a_key_that_displaces_a_subscription_is_warned_of(real, models):
    subscribe(real)
    output = real.debate("caching", *real.seated("claude")).all
    assert models.requests[0].headers["x-api-key"] == KEY
    assert "bills that key in place of your subscription" in output
    assert "equivalent" not in output


def test_a_declined_key_is_never_sent(real, models):
    subscribe(real)
    real.settings(".claude.json", {"customApiKeyResponses": {"rejected": [KEY[-20:]]}})
    output = real.debate("caching", *real.seated("claude")).all
    assert "made-up" in str(models.requests[0].headers)
    assert KEY not in str([request.headers for request in models.requests])
    assert "bills that key" not in output
    assert "equivalent" in output
    assert doctor(real, "claude")["billing"] == "subscription"


def test_a_server_that_is_limiting_requests_for_now_is_tried_again(real, models):
    subscribe(real)
    del real.env["ANTHROPIC_API_KEY"]
    usual = models.respond
    models.respond = lambda request: Refuse(429) if len(models.requests) <= 3 else usual(request)
    real.debate("caching", *real.seated("claude"))
    (attempt,) = real.events("attempt")
    assert attempt["kind"] == "transient"
    assert "not your usage limit" in attempt["message"]


@pytest.mark.parametrize("effort", ["medium", "high"])
def test_a_free_gemini_key_does_without_pro(real, models, effort):
    usual = models.respond
    models.respond = lambda request: (
        Refuse(429, NO_ALLOWANCE) if "-pro" in request.path else usual(request)
    )
    real.debate("caching", *real.seated("gemini"), "--effort", effort)
    assert "-pro" in models.requests[0].path
    assert "flash" in models.requests[-1].path


def test_gemini_judges_with_the_key_in_the_projects_env_file(real, models):
    del real.env["GEMINI_API_KEY"]
    real.write(".env", "export GEMINI_API_KEY='from-the-project'\n")
    real.debate(
        "gemini vs scripted about x", "--judge", "gemini", "--rounds", "1", "--effort", "low"
    )
    assert [each.headers["x-goog-api-key"] for each in models.requests] == ["from-the-project"] * 2
    assert doctor(real, "gemini")["signed_in"]


def test_copilot_does_without_an_effort_that_its_model_refuses(real, models):
    complaint = 'Model "model" does not support reasoning effort configuration (requested: "high").'
    usual = models.respond
    models.respond = lambda request: (
        Refuse(400, complaint) if "reasoning_effort" in request.body else usual(request)
    )
    result = real.json("caching", *real.seated("copilot"), "--effort", "high")
    assert 'copilot refused "--reasoning-effort", so it ran without it.' in result["warnings"]


@pytest.mark.parametrize("program", ["opencode", "opencode2"])
def test_opencodes_free_models_are_explained(real, models, program):
    complaint = "OpenCode's free tier can only be used from within OpenCode"
    models.respond = lambda request: Refuse(403, f"Error from provider (Console): {complaint}")
    error = real.json("caching", *real.seated(program), exit=1)["error"]
    assert error["kind"] == "model"
    assert "opencode models" in error["message"]


def test_opencode_2_takes_a_model_at_any_effort(real, models):
    real.use("opencode2")
    real.debate("x", *real.seated("opencode:standin/model"), "--effort", "max")
    assert models.requests[0].body["model"] == "model"
    assert real.json("x", *real.seated("opencode:a/b"), exit=1)["error"]["kind"] == "model"


@pytest.mark.parametrize(
    ("program", "least"), [("old-claude", "2.1.169"), ("old-codex", "0.145.0")]
)
def test_a_version_that_is_too_old_is_named_by_the_error_and_by_doctor(real, program, least):
    error = real.json("caching", *real.seated(program), exit=1)["error"]
    assert error["kind"] == "version"
    assert least in error["message"]
    row = doctor(real, real.use(program))
    assert not row["ready"]
    assert least in row["fixes"][0]


@pytest.mark.parametrize("program", SEATED)
def test_a_later_version_with_the_same_flags_is_ready(real, program):
    """Doctor looks for our flags in a later version's help, so each must be listed in today's."""
    tool = real.use(program)
    (real.bin / tool).unlink()
    later = {"claude": "2.9.0", "codex": "0.999.0", "gemini": "0.999.0", "copilot": "1.9.0"}
    real.program(
        tool,
        "import os, sys\n"
        f"if sys.argv[1:] == ['--version']: sys.exit(print({later.get(tool, '2.9.0')!r}))\n"
        f"os.execv({shutil.which(program)!r}, sys.argv)\n",
    )
    row = doctor(real, tool)
    # Version 1 of OpenCode, passed off as a later version 2, has no --standalone.
    assert row["ready"] == (program != "opencode"), row["fixes"]
