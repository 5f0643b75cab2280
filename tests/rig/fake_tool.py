"""A fake CLI. It speaks the events of the tool that it is named after, as the rules in $FAKE/rules.json direct.

A rule has `turn` (a glob), `tool` and `times` to say where it applies, and any of: `say` (the reply), `judge`
(arguments for replies.fill), `before` and `after` (Python to run), `out`, `err` and `exit` (raw output instead).
"""

import json
import os
import sys
import time

from rig.replies import fill, schema_in, usual


def events(tool, text):
    usage = {"input_tokens": 100, "output_tokens": 20}
    if tool == "claude":
        delta = {"type": "content_block_delta", "delta": {"type": "text_delta", "text": text}}
        result = {"subtype": "success", "is_error": False, "result": text, "total_cost_usd": 0.01, "usage": usage}
        return [{"type": "stream_event", "event": delta}, {"type": "result", **result}]
    if tool == "codex":
        item = {"type": "agent_message", "text": text}
        return [{"type": "item.completed", "item": item}, {"type": "turn.completed", "usage": usage}]
    if tool == "gemini":
        said = [{"type": "message", "role": "assistant", "content": part} for part in (text[:30], text[30:])]
        return [*said, {"type": "result", "status": "success", "stats": usage}]
    if tool == "opencode":
        finish = {"reason": "stop", "tokens": {"input": 100, "output": 20}, "cost": 0}
        return [{"type": "text", "part": {"text": text}}, {"type": "step_finish", "part": finish}]
    if tool == "copilot":
        return [{"type": "assistant.message", "data": {"content": text}}, {"type": "result", "exitCode": 0}]
    if tool == "agy":
        result = {"status": "SUCCESS", "response": text, "usage": usage}
        return [{"event": "step_update", "text_delta": text}, {"event": "result", "result": result}]
    return None


def log(name, **entry):
    with open(f"{os.environ['FAKE']}/{name}.jsonl", "ab", buffering=0) as file:
        file.write(json.dumps(entry).encode() + b"\n")


def rule_for(tool, turn):
    with open(f"{os.environ['FAKE']}/rules.json") as file:
        rules = json.load(file)
    if rules:
        from fnmatch import fnmatch
    for rule in rules:
        if fnmatch(turn, rule.get("turn", "*")) and rule.get("tool", tool) == tool:
            if "times" not in rule:
                return rule
            for use in range(rule["times"]):
                try:
                    os.mkdir(f"{os.environ['FAKE']}/used-{rule['id']}-{use}")
                except FileExistsError:
                    continue
                return rule
    return {}


def main():
    tool, turn = os.path.basename(sys.argv[0]), os.environ.get("DEBATE_TURN", "")
    if sys.argv[1:] == ["--version"]:
        return print(f"{tool} 1.2.3")
    prompt = sys.stdin.buffer.read().decode()
    if tool == "agy":
        prompt = json.loads(prompt)["message"]["content"][0]["text"]
    elif not prompt and sys.argv[1:]:
        prompt = open(sys.argv[-1]).read() if os.path.isfile(sys.argv[-1][:200]) else sys.argv[-1]  # noqa: SIM115
    rule = rule_for(tool, turn)
    call = {"tool": tool, "turn": turn, "pid": os.getpid(), "size": len(prompt.encode()), "at": time.time()}
    detail = {"argv": sys.argv[1:], "prompt": prompt, "cwd": os.getcwd(), "env": dict(os.environ)}
    log("calls", **call, **({} if os.environ.get("FAKE_BRIEF") else detail))
    scope = {"os": os, "sys": sys, "time": time, "log": log}
    exec(rule.get("before", ""), scope)
    if {"out", "err", "exit"} & set(rule):
        output = rule.get("out", "")
    else:
        schema = schema_in(prompt)
        text = rule.get("say", json.dumps(fill(schema, **rule.get("judge", {}))) if schema else usual(turn))
        text = text.replace("<turn>", turn)
        output = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in events(tool, text) or ()) or text
    sys.stdout.buffer.write(output.encode("utf-8", "surrogateescape"))
    sys.stdout.flush()
    sys.stderr.write(rule.get("err", ""))
    sys.stderr.flush()
    exec(rule.get("after", ""), scope)
    return rule.get("exit", 0)
