"""Seats that are tested on fakes only: agy, kiro, a terminal's tool, and ollama's server."""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from rig.world import RIG

SHORT = ("--rounds", "1", "--judge", "codex")
INSISTS = """
import sys, zlib
if not (sys.stdin.isatty() and sys.stdout.isatty()):
    sys.exit("I need a terminal")
prompt = sys.stdin.buffer.read()
print(f"\\x1b[1mI read {len(prompt)} bytes, sum {zlib.crc32(prompt)}.\\x1b[0m\\r\\nThe end.")
"""


def test_agy_sits_in_an_empty_folder_and_is_told_so(world):
    world.install("agy")
    result = world.json("agy vs codex about caching", *SHORT)
    assert (result["debate_log"][0]["tokens_in"], world.calls()[0].cwd == str(world.project)) == (
        100,
        False,
    )
    assert "cannot read the project" in world.prompt("r1/proposer")


def test_a_200_kb_prompt_passes_whole_through_a_terminal(world):
    world.program("fussy", INSISTS)
    world.write("big.md", "One long line é, with no break. " * 4000 + "\nShort\tlines.\n" * 6000)
    world.configure({"tools": {"fussy": {"command": ["fussy"], "transport": "pty"}}})
    result = world.json("fussy vs codex about caching", "--context", "file=big.md", *SHORT)
    sent = (world.run / "calls/r1-proposer.prompt.md").read_bytes()
    assert len(sent) > 200_000
    assert (
        result["debate_log"][0]["message"]
        == f"I read {len(sent)} bytes, sum {zlib.crc32(sent)}.\nThe end."
    )


def test_a_terminals_tool_that_hangs_is_ended(world):
    world.install("fussy")
    world.configure({"tools": {"fussy": {"command": ["fussy"], "transport": "pty"}}})
    world.script({"before": "import signal; signal.signal(1, signal.SIG_IGN); time.sleep(120)"})
    assert (
        world.json("fussy vs codex about x", "--timeout", "2", exit=1)["error"]["kind"] == "timeout"
    )
    assert world.calls()
    assert not world.survivors()


@pytest.fixture
def kiro(world):
    world.program("kiro-cli", (RIG / "fake_acp.py").read_text())
    return world


def test_over_acp_only_reads_inside_the_project_are_granted(kiro):
    message = kiro.json("kiro:big vs codex about caching", *SHORT)["debate_log"][0]["message"]
    assert json.loads(message) == {
        "argv": ["acp", "--model", "big"],
        "read plan.md": "yes",
        "read ../outside": "no",
        "read .env": "no",
        "edit plan.md": "no",
        "execute plan.md": "no",
        "fs/write_text_file": "error",
        "terminal/create": "error",
    }


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("signed-out", "login"),
        ("dies", "other"),
        ("error-as-text", "login"),
        ("hangs", "timeout"),
        ("refuses", "refusal"),
    ],
)
def test_acp_faults(kiro, fault, kind):
    kiro.configure({"tools": {"kiro": {"args": [f"--fault={fault}"]}}})
    assert kiro.json("kiro vs codex about x", "--timeout", "6", exit=1)["error"]["kind"] == kind


def test_over_acp_a_cut_reply_is_marked(kiro):
    kiro.configure({"tools": {"kiro": {"args": ["--fault=cut"]}}})
    result = kiro.json("kiro vs codex about x", *SHORT)
    assert result["debate_log"][0]["message"].startswith("Half of a\n\n(This reply was cut off")


class FakeOllama(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.bodies.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        done = {"done": True, "done_reason": server.done_reason, "eval_count": 2}
        events = [
            {"message": {"content": server.text}},
            done | {"prompt_eval_count": server.counted},
        ]
        if self.path == "/api/show":
            events = [{"model_info": {"x.context_length": 8192}}]
        if server.status != 200:
            events = [{"error": "model 'absent' not found"}]
        lines = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in events)
        self.wfile.write(f"HTTP/1.0 {server.status} \r\n\r\n{lines}".encode())


@pytest.fixture
def ollama(world):
    with ThreadingHTTPServer(("127.0.0.1", 0), FakeOllama) as server:
        server.bodies, server.counted, server.status = [], 300, 200
        server.text, server.done_reason = "Yes.", "stop"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        world.env["OLLAMA_HOST"] = f"127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()


def test_ollamas_drafts_do_not_count_and_its_cut_reply_is_marked(world, ollama):
    ollama.text, ollama.done_reason = "<think>\n[ASK_USER: Which?]\n</think>\nA\u2028half", "length"
    result = world.json("ollama:m vs codex about x", *SHORT)
    assert result["debate_log"][0]["message"].startswith("A\u2028half\n\n(This reply was cut off")
    assert any("cut short" in warning for warning in result["warnings"])


def test_ollamas_errors_are_named(world, ollama):
    ollama.status = 404
    assert world.json("ollama:absent vs codex about x", exit=1)["error"]["kind"] == "model"
    ollama.shutdown()
    ollama.server_close()
    assert "ollama serve" in world.debate("ollama:m vs codex about x", exit=1).err


def test_ollama_never_cuts_a_prompt_in_silence(world, ollama):
    request = ("ollama:llama3:8b vs codex about x", *SHORT)
    assert world.json(*request)["debate_log"][0]["message"] == "Yes."
    assert (ollama.bodies[1]["model"], ollama.bodies[1]["truncate"]) == ("llama3:8b", False)
    world.write("big.md", "word " * 20_000)
    assert world.json(*request, "--context", "file=big.md", exit=1)["error"]["kind"] == "too_large"
    assert len(ollama.bodies) == 3
    ollama.counted = 8192
    assert world.json(*request, exit=1)["error"]["kind"] == "too_large"


def test_doctor_names_each_problem_and_its_fix(world):
    world.uninstall("codex")
    world.write(".debate.yaml", "tools: {bot: {command: [bot]}}")
    report = world.json("doctor", env=world.env | {"ANTHROPIC_API_KEY": "dummy"})
    rows = {row["name"]: row for row in report["tools"]}
    assert (rows["claude"]["version"], rows["claude"]["billing"]) == (
        "2.1.358",
        "API key (ANTHROPIC_API_KEY)",
    )
    assert "in place of any subscription" in rows["claude"]["fixes"][0]
    assert "npm install" in rows["codex"]["fixes"][0]
    assert (rows["gemini"]["signed_in"], rows["gemini"]["fixes"]) == (
        False,
        ['Run "gemini" once to sign in.'],
    )
    assert report["config_files"] == [str(world.project / ".debate.yaml")]
    assert "debate trust" in report["problems"][0]
    assert not [call for call in world.calls() if call.turn]
    world.write(".debate.yaml", "efort: low")
    assert all(words in world.debate("doctor", exit=2).out for words in ("2.1.358", '"effort"'))
