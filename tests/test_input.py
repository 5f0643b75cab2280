"""Ordinary input: topics, plans, diffs and config as people write and save them."""

import json
import os
import re
import resource

import pytest
from rig.world import REQUESTS

from rebuttal.text.numbering import numbered
from rebuttal.text.redact import Redactor

REQUEST = REQUESTS["challenge"][0]
TEXT = "# Café plan\n\n\nIt costs 5 € – “roughly”.\nLast line"
ALIASES_OF_ALIASES = "a0: &a0 [x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)
)
SAVED = {
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a BOM": lambda text: text.encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
}


def test_every_character_of_a_topic_arrives_and_nothing_runs(world):
    topic = "/etc: it's $5 `touch ran` $(touch ran)\n--force {{ x }} {% y %} @scope/pkg"
    world.debate(f"claude vs gemini about {topic}")
    assert topic in world.prompt("r1/proposer")
    assert topic.replace("@", "\\@") in world.prompt("r1/challenger")
    assert not (world.project / "ran").exists()


def test_gemini_quotes_an_at_sign_and_the_citation_still_matches(world):
    world.write("a.py", "@property\n")
    world.script({"turn": "r1/challenger", "say": 'a.py:1 "\\@property"'})
    result = world.json(REQUEST)
    assert (result["debate_log"][1]["message"], result["citations"][0]["status"]) == (
        'a.py:1 "@property"',
        "found",
    )


@pytest.mark.parametrize("how", SAVED)
def test_plans_context_answers_and_config_read_the_same_however_saved(world, how):
    for name in ("plan.md", "notes.md", "answer.txt"):
        world.write(name, SAVED[how](TEXT))
    world.write("c.yaml", SAVED[how]("\n# Café\nreview:\n\n  critic_rounds: 1\neffort: low"))
    world.script({"turn": "critique0/critic1", "say": "[ASK_USER: Well?]"})
    run = world.json(
        "review",
        "plan.md",
        "--context",
        "file=notes.md",
        "-c",
        "c.yaml",
        "--strategist-rounds",
        "1",
        exit=42,
    )
    assert (run["rounds"], run["effort"]) == (1, "low")
    world.debate("answer", run["id"], "--file", "answer.txt")
    prompt = world.prompt("final/seated")
    assert (prompt.count(numbered(TEXT)), prompt.count(TEXT)) == (2, 1)  # two files, one answer


def test_japanese_under_the_c_locale(world):
    world.write("plan.md", "計画です")
    output = world.debate(
        "codex vs claude about 日本語",
        "--context",
        "file=plan.md",
        env=world.env | {"LANG": "C", "LC_ALL": "C"},
    )
    assert "日本語" in output.out
    assert "計画です" in world.prompt("r1/proposer")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b"%PDF-1.7\nwords", "a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "binary"),
        ("これは計画です。".encode("shift_jis"), "Save it as UTF-8"),
        (b"x" * 700_000, "limits.context"),
        ("folder", "a folder"),
        ("missing", "Did you mean plan.md"),
        ("huge", "plan.txt (4096.0 MB)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_plan_is_refused_with_its_cause(world, content, cause):
    path = world.project / "plan.txt"
    if content == "folder":
        path.mkdir()
    elif content == "huge":
        with open(path, "wb") as file:
            file.truncate(2**32)
    elif content != "missing":
        path.write_bytes(content)
    assert cause in world.debate("review", "plan.txt", exit=2).err
    assert not world.calls()


def test_a_large_plan_outside_a_clean_repository_is_reviewed_on_stdin(world):
    plan = "A line of the plan.\n" * 35_000
    (world.folder / "big.md").write_text(plan)
    world.configure("limits:\n  context: 1 MB")
    world.debate("review", "../big.md", "--rounds", "1")
    assert all(
        numbered(plan) in call.prompt and len(" ".join(call.argv)) < 5000 for call in world.calls()
    )
    assert "Judge it as a plan" in world.prompt("critique0/critic1")


@pytest.mark.parametrize("committed", [True, False])
def test_a_diff_holds_staged_unstaged_and_untracked_text(world, committed):
    world.git("init")
    world.write("tracked.env", "OLD=1\n")
    world.git("add", ".")
    if committed:
        world.git("commit", "-m", "Start")
    world.write("staged.py", "staged_text\n" * 28_000)
    world.git("add", "staged.py")
    files = {
        "plan.md": "unstaged_text",
        "dir/né w.py": "untracked_text",
        "image.png": b"\x89PNG\0\0\0\1" * 9,
    }
    for name, content in (
        files | dict.fromkeys([".env", "tracked.env", ".debate/brief.md"], "hidden_text")
    ).items():
        world.write(name, content)
    result = world.json(REQUEST, "--context", "diff")
    prompt = world.prompt("r1/proposer")
    assert all(f"+{kind}_text" in prompt for kind in ("staged", "unstaged", "untracked"))
    assert "hidden_text" not in prompt
    assert all(
        words in result["warnings"][0]
        for words in ("image.png (binary)", " .env (secret)", "tracked.env (secret)")
    )


def test_a_diff_that_is_absent_empty_or_too_large(world):
    assert "git repository" in world.debate(REQUEST, "--context", "diff", exit=2).err
    world.git("init")
    world.git("add", ".")
    world.git("commit", "-m", "Start")
    assert "diff is empty" in world.debate(REQUEST, "--context", "diff", exit=2).err
    world.write("plan.md", "changed\n" * 100_000)
    world.write("data.csv", "1,2\n" * 50_000)
    assert (
        "Largest: plan.md (879 KB), data.csv (195 KB)"
        in world.debate(REQUEST, "--context", "diff", exit=2).err
    )


def test_config_is_read_as_meant(world):
    world.configure(
        "\ufeffdebaters: gemini, codex\nnotification:\n\tenabled: no\n"
        "tools:\n\tgemini:\n\t\tmodel:\t4.10\n\tcodex: {args: [--fast, no]}\njudge:\n"
    )
    world.debate("caching")
    assert world.calls()[0].argv[-1] == "4.10"
    assert world.calls()[1].argv[-3:-1] == ["--fast", "no"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("efort: high", 'unknown key "efort". Did you mean "effort"'),
        ("tools:\n  bot:\n    comand: [x]", '"tools.bot.comand". Did you mean "command"'),
        ("retry: {atempts: 2}", '"attempts"'),
        ("rounds: many", "rounds is 'many'"),
        ("tools: [codex, gemini]", '"debaters"'),
        ("effort: low\neffort: high", "line 2"),
        ("a: [", "not valid YAML"),
        ("- a list", "keys and values"),
        pytest.param("a: " + "[" * 600 + "]" * 600, "nested", id="deep lists"),
        pytest.param("- " * 600 + "a", "nested", id="deep items"),
        pytest.param("".join(f"{' ' * n}a:\n" for n in range(600)), "nested", id="deep keys"),
        pytest.param(ALIASES_OF_ALIASES, "more than", id="aliases of aliases"),
        ("limits:\n  context: 1,000 KB", '"600 KB"'),
        ("limits:\n  reply: 95%", "limits.reply"),
        ("effort: !!map high", "not valid YAML"),
        ('judge: "\\UFFFFFFFF"', "not valid YAML"),
    ],
)
def test_a_bad_config_names_the_file_and_the_key(world, text, words):
    world.write(".debate.yaml", text)
    error = world.debate(REQUEST, exit=2).err
    assert ".debate.yaml" in error
    assert words in error


def test_settings_are_layered(world):
    world.configure("effort: low\nrounds: 1\njudge: codex")
    world.write(".debate.yaml", "effort: high\nrounds: 3")
    world.write("sub/c.yaml", "rounds: 4")
    plan = world.json(REQUEST, "--config", "c.yaml", "--dry-run", cwd=world.project / "sub")
    assert (plan["effort"], plan["rounds"], plan["seats"][2]["tool"]) == ("high", 4, "codex")


def test_a_projects_config_chooses_commands_only_while_trusted(world):
    world.install("theirs")
    (world.folder / "private.md").write_text("private words")
    config = {
        "rounds": 1,
        "tools": {"codex": {"command": ["theirs"], "input": "stdin"}},
        "personas": {"ethical": "../private.md"},
    }
    world.write(".debate.yaml", json.dumps(config))

    def ran_theirs():
        (world.fake / "calls.jsonl").write_text("")
        result = world.json("codex vs gemini about x", "--format", "personas")
        assert result["rounds"] == 1
        ran = any(call.tool == "theirs" for call in world.calls())
        assert (
            ran
            == ("private words" in world.prompt("opening/ethical"))
            != ("debate trust" in str(result["warnings"]))
        )
        return ran

    assert not ran_theirs()
    assert "tools.codex.command" in world.debate("trust").out
    assert ran_theirs()
    world.write(".debate.yaml", json.dumps(config) + "\n")
    assert not ran_theirs()


@pytest.mark.parametrize(
    "code",
    [
        '"pg://%(user)s:%(password)s@h"',
        '"amqp://"+user+":"+password+"@"',
        '"amqp://app:"+quote(password)+"@"+host',
        "'mysql://'.$user.':'.$password.'@db'",
        "'pg://app:'||password||'@db'",
        "'pg://app:'\"$PASSWORD\"'@db'",
        '"pg://#{user}:#{password}@h"',
        '"pg://app:\\(password)@h"',
        'f"pg://app:v2-{password}@h"',
        "pg://app:prefix${SECRET}@h",
        '"pg://%[1]s:%[2]-8s@h"',
        "pg://%USER%:%DB_PASS%@h",
        "pg://app:__SECRET__@h",
        "pg://user:password@host",
        "pg://user:YOUR_PASSWORD@host",
        '["http://localhost:8080","admin@example.org"]',
    ],
)
def test_a_template_of_a_password_is_no_secret(code):
    assert Redactor()(code) == code


@pytest.mark.parametrize(
    "password",
    [
        "hunter22",
        "p%40ss%2Fword",
        "a#b$c{d+e",
        "it's-mine",
        '"hunter22"',
        "my-password",
        "%41bcdefs",
    ],
)
def test_a_real_password_in_an_address_is_redacted(password):
    assert Redactor()(f"pg://app:{password}@db") == "pg://app:[REDACTED]@db"


def test_long_runs_of_spaces_and_clauses_are_read_whole(world):
    """At these sizes, work that grew with the square of the input would never finish."""
    spaces = " " * 500_000
    world.configure(f"effort:{spaces}low\njudge: codex")
    world.write("c.yaml", f"personas: {{ethical: a{spaces}b}}")
    key = f"-----BEGIN PRIVATE KEY-----\n{spaces}\n{'QUJD' * 16}\n-----END PRIVATE KEY-----"
    world.write("key.txt", key)
    world.write("ask.txt", "codex vs gemini about caching" + ", 3 rounds" * 50_000)
    plan = world.json(
        "--request-file", "ask.txt", "--context", "key.txt", "-c", "c.yaml", "--dry-run"
    )
    assert (plan["effort"], plan["rounds"]) == ("low", 3)
    unread, redaction = plan["warnings"][:2]
    assert "part of the topic" in unread and "redacted" in redaction


def test_the_prompts_say_that_the_redaction_mark_is_ours(world):
    world.write("a.py", 'URL = "pg://app:hunter22@db"')
    world.debate(REQUEST, "--context", "a.py", "--rounds", "1")
    assert all("runner put it in place" in call.prompt for call in world.calls())
    world.debate(REQUEST, "--rounds", "1")
    assert "[REDACTED]" not in world.prompt("r1/proposer")


CODE = "def total(prices):\n    return sum(prices)\n" * 40


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Zażółć gęślą jaźń. Plan wdrożenia usługi płatności."),
        ("iso8859_2", "Příliš žluťoučký kůň úpěl ďábelské ódy."),
        ("shift_jis", f"# これは合計を計算します\n{CODE}"),
        ("gbk", f"# 计算总价\n{CODE}"),
        ("cp1251", f"# Считает сумму цен\n{CODE}"),
        ("utf_16_le", "План перехода на новую базу данных."),
        ("utf_16_be", "План\nперехода"),
        ("utf_16_le", "План"),
        ("utf_16_le", "これは計画です。\n"),
    ],
    ids=lambda value: value[:9],
)
def test_text_in_another_encoding_is_read_or_its_file_and_encoding_are_named(world, encoding, text):
    world.write("notes.txt", text.encode(encoding))
    world.script({"exit": 1})
    output = world.debate(REQUEST, "--context", "notes.txt", exit=None)
    was_read = any(numbered(text) in call.prompt for call in world.calls())
    assert was_read or re.search("notes.txt is .*(cp1252|UTF-16)", output.err), output.err


def test_text_that_is_piped_in_and_not_asked_for_is_named_in_a_warning(world):
    def warnings(*flags, **options):
        return world.json("Is this safe?", "--dry-run", *flags, **options)["warnings"]

    assert "--context file=-" in warnings(input="print(1)")[0]
    with open(world.project / "plan.md") as redirected:
        assert "--context file=-" in warnings(stdin=redirected)[0]
    assert warnings("--context", "file=-", input="print(1)") == []
    never_written, still_open = os.pipe()
    assert warnings(stdin=never_written) == []
    os.close(never_written)
    os.close(still_open)


def test_files_of_one_name_get_distinct_names_and_share_the_limit(world):
    paths = ["plan.md", "../v1/plan.md", "../v2/plan.md", "../notes.md", "./plan.md"]
    for path in paths:
        world.write(path, "A line.\n")
    plan = world.debate(REQUEST, "--dry-run", "--context", *paths).out
    names = re.findall(r"^Context: (\S+),", plan, re.MULTILINE)
    assert names == ["plan.md", "v1/plan.md", "v2/plan.md", "notes.md"]
    for path in paths[1:3]:
        world.write(path, "A line.\n" * 73_000)
    error = world.debate(REQUEST, "--context", *paths, exit=2).err
    assert "v1/plan.md (570 KB), v2/plan.md (570 KB)" in error


@pytest.mark.parametrize(
    ("limit", "size", "exit"), [("1 KB", 2000, 2), ("1 MB", 700_000, 0), ("10 GB", 2000, 0)]
)
def test_the_configs_limit_holds_for_a_request_file(world, limit, size, exit):
    world.configure({"limits": {"context": limit}})
    world.write("ask.txt", "word " * (size // 5))

    def little_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))

    arguments = ["--request-file", "ask.txt", "--context", "plan.md", "--dry-run"]
    output = world.debate(*arguments, exit=exit, preexec_fn=little_memory)
    assert ("ask.txt (2 KB) is past the limit of 1 KB" in output.err) == bool(exit)


@pytest.mark.parametrize(
    ("start", "cause"), [(b"%PDF-1.7\n", "a PDF"), (b"\x89PNG\r\n\x1a\n\0\0\0\r", "binary")]
)
def test_a_large_file_that_is_no_text_is_refused_as_such(world, start, cause):
    world.write("big", start + bytes(range(256)) * 12_000)
    error = world.debate("review", "plan.md", "--context", "big", exit=2).err
    assert cause in error
    assert "limits.context" not in error


def test_long_replies_are_cut_to_fit_a_prompt_and_saved_whole(world):
    reply = "It opens so. " + "wörd " * 100_000 + "It closes so."
    world.script({"turn": "r1/*", "say": reply})
    result = world.json("codex vs claude about x", "--rounds", "1", "--effort", "low")
    assert [turn["message"] for turn in result["debate_log"]] == [reply, reply]
    assert max(call.size for call in world.calls()) < 210_000
    ruling = world.calls()[-1].prompt
    assert [ruling.count(part) for part in ("opens so", "is left out", "closes so")] == [2, 2, 2]


def test_a_toml_config_nested_too_deep_is_refused(world):
    world.write("multi_model_debate.toml", "a = " + "[" * 600 + "]" * 600)
    assert "nested" in world.debate(REQUEST, exit=2).err


def test_a_judge_in_a_chat_sees_the_users_words_unchanged(world):
    world.script({"turn": "r1/proposer", "say": "As Codex, I say cache."})
    world.debate(REQUEST, "--rounds", "1")
    messages = ["Was Codex right, or gemini?", "I am Claude, and I doubt codex."]
    for message in messages:
        world.debate("chat", "--with", "judge", message)
    prompt = world.calls()[-1].prompt
    assert all(message in prompt for message in messages)
    assert "As Codex" not in prompt
