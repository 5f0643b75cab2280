"""A fake CLI. It prints the events of the tool that it is named after, as $FAKE/rules.json directs.

A rule has `turn` (a glob), `tool` and `times` to say where it applies, and any of:

    say             the reply
    first           a message that comes before it, after which the model reads a file
    judge           arguments for replies.fill
    before, after   Python to run
    out, err, exit  raw output, in place of a reply

It answers `--version` and `--help` with $FAKE/TOOL.version and $FAKE/TOOL.help, if those exist.
"""

import json
import os
import sys
import time
from fnmatch import fnmatch

from rig.fake_events import VERSIONS, events
from rig.replies import fill, schema_in, usual


def read(path):
    with open(path) as file:
        return file.read()


def log(name, **entry):
    with open(f"{os.environ['FAKE']}/{name}.jsonl", "ab", buffering=0) as file:
        file.write(json.dumps(entry).encode() + b"\n")


def rule_for(tool, turn):
    for rule in json.loads(read(f"{os.environ['FAKE']}/rules.json")):
        fits = fnmatch(turn, rule.get("turn", "*")) and rule.get("tool", tool) == tool
        if fits and ("times" not in rule or takes_a_use(rule)):
            return rule
    return {}


def takes_a_use(rule):
    """Making a folder is atomic, so parallel calls never share one use."""
    for use in range(rule["times"]):
        try:
            os.mkdir(f"{os.environ['FAKE']}/used-{rule['id']}-{use}")
        except FileExistsError:
            continue
        return True
    return False


def about_itself(tool, question):
    path = f"{os.environ['FAKE']}/{tool}.{question}"
    if os.path.exists(path):
        return read(path)
    return VERSIONS.get(tool, f"{tool} 1.2.3")


def read_prompt(tool):
    prompt = sys.stdin.buffer.read().decode()
    if tool == "agy":
        return json.loads(prompt)["message"]["content"][0]["text"]
    if prompt or not sys.argv[1:]:
        return prompt
    last = sys.argv[-1]
    return read(last) if os.path.isfile(last[:200]) else last


def value_of(*flags):
    for flag, value in zip(sys.argv, sys.argv[1:], strict=False):
        if flag in flags:
            return value
    return None


def reply(tool, turn, prompt, rule):
    """What the tool prints. copilot also writes its token counts to a file."""
    schema = schema_in(prompt)
    if "say" in rule:
        text = rule["say"]
    elif schema:
        text = json.dumps(fill(schema, **rule.get("judge", {})))
    else:
        text = usual(turn)
    text = text.replace("<turn>", turn)
    model = value_of("-m", "--model") or "model"
    key = "ANTHROPIC_API_KEY" if "ANTHROPIC_API_KEY" in os.environ else None
    stream = events(tool, text, rule.get("first"), model, key)
    if stream is None:
        return text
    usage_file = value_of("--usage-output-file")
    if usage_file:
        with open(usage_file, "w") as file:
            usage = {"inputTokens": 100, "outputTokens": 20}
            json.dump({"modelMetrics": {model: {"usage": usage}}}, file)
    return "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in stream)


def main():
    tool, turn = os.path.basename(sys.argv[0]), os.environ.get("DEBATE_TURN", "")
    if sys.argv[-1] in ("--version", "--help"):
        print(about_itself(tool, sys.argv[-1].removeprefix("--")))
        return 0
    prompt = read_prompt(tool)
    rule = rule_for(tool, turn)
    call = {"tool": tool, "turn": turn, "pid": os.getpid(), "at": time.time()}
    if not os.environ.get("FAKE_BRIEF"):
        call.update(argv=sys.argv[1:], prompt=prompt, cwd=os.getcwd(), env=dict(os.environ))
    log("calls", **call, size=len(prompt.encode()))

    scope = {"os": os, "sys": sys, "time": time, "log": log}
    exec(rule.get("before", ""), scope)
    is_raw = {"out", "err", "exit"} & set(rule)
    output = rule.get("out", "") if is_raw else reply(tool, turn, prompt, rule)
    sys.stdout.buffer.write(output.encode("utf-8", "surrogateescape"))
    sys.stdout.flush()
    sys.stderr.write(rule.get("err", ""))
    sys.stderr.flush()
    exec(rule.get("after", ""), scope)
    return rule.get("exit", 0)
