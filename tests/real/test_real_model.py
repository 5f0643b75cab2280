"""Unscripted text, from a tiny model, ends in a valid verdict or a clear, resumable error."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from rig.world import World, until

pytestmark = pytest.mark.real_model
TEMPLATE = (
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
    "<|im_start|>assistant\n"
)


@pytest.fixture(scope="module")
def ollama():
    def command(*words):
        return subprocess.run(["ollama", *words], capture_output=True, text=True)

    with subprocess.Popen(
        ["ollama", "serve"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            until(lambda: command("list").returncode == 0)
            for name, more in (("smol", ""), ("narrow", "PARAMETER num_ctx 256")):
                recipe = Path.home() / "Modelfile"
                lines = [
                    f"FROM {os.environ['REBUTTAL_MODEL']}",
                    f'TEMPLATE """{TEMPLATE}"""',
                    "PARAMETER stop <|im_end|>",
                ]
                recipe.write_text("\n".join([*lines, "PARAMETER num_predict 700", more]))
                assert (made := command("create", name, "-f", str(recipe))).returncode == 0, (
                    made.stderr
                )
            yield World(tempfile.mkdtemp(), Path.home() / ".cache", tools=["ollama"])
        finally:
            server.terminate()


def test_a_whole_debate(ollama):
    process = ollama.start(
        "ollama:smol vs ollama:smol about tabs or spaces", "--no-questions", "--quiet"
    )
    output = "".join(process.communicate())
    print(output)
    result = ollama.json("status")
    assert "Traceback" not in output
    assert len(result["debate_log"]) >= 2
    if process.returncode == 0:
        assert result["verdict"]["winner"] in ("proposer", "challenger")
    else:
        assert (process.returncode, result["verdict"]) == (1, None)
        assert result["error"]["kind"] in ("invalid", "too_large", "empty")
        assert " resume " in result["next"][0]


def test_a_prompt_past_the_context_is_an_error(ollama):
    assert (
        ollama.json("ollama:narrow vs ollama:smol about tabs", exit=1)["error"]["kind"]
        == "too_large"
    )
    assert (
        ollama.json("ollama:absent vs ollama:smol about tabs", exit=1)["error"]["kind"] == "model"
    )
