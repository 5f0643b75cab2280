"""A fake ACP agent. It asks its client for this and that, and replies with what it was granted.

`--fault=NAME` makes it misbehave instead.
"""

import json
import sys
import time

WISHES = ("read plan.md", "read ../outside", "read .env", "edit plan.md", "execute plan.md")
OPTIONS = [
    {"optionId": "yes", "name": "yes", "kind": "allow_once"},
    {"optionId": "no", "name": "no", "kind": "reject_once"},
]
# What it says under each fault, and why it then stops.
SPEECHES = {
    "error-as-text": ("Error: Authentication failed", "end_turn"),
    "cut": ("Half of a", "max_tokens"),
    "refuses": ("I cannot.", "refusal"),
}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def ask(method, **params):
    send(id="mine", method=method, params={"sessionId": "s", **params})
    return json.loads(sys.stdin.readline())


def tries():
    granted = {"argv": sys.argv[1:]}
    for wish in WISHES:
        kind, path = wish.split()
        call = {"toolCallId": "1", "kind": kind, "locations": [{"path": path}]}
        answer = ask("session/request_permission", toolCall=call, options=OPTIONS)
        granted[wish] = answer["result"]["outcome"]["optionId"]
    for method in ("fs/write_text_file", "terminal/create"):
        answer = ask(method, path="/x", content="", command="true")
        granted[method] = "error" if "error" in answer else "yes"
    return json.dumps(granted)


def take_turn(fault):
    if fault == "dies":
        sys.exit("It broke.")
    if fault == "hangs":
        time.sleep(120)
    text, stop_reason = SPEECHES.get(fault) or (tries(), "end_turn")
    update = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}
    send(method="session/update", params={"sessionId": "s", "update": update})
    return {"stopReason": stop_reason}


def main(fault):
    for line in iter(sys.stdin.readline, ""):
        request = json.loads(line)
        if request["method"] == "initialize":
            send(id=request["id"], result={"protocolVersion": 1})
        elif request["method"] == "session/new" and fault == "signed-out":
            send(id=request["id"], error={"code": -32000, "message": "Who are you?"})
        elif request["method"] == "session/new":
            send(id=request["id"], result={"sessionId": "s"})
        else:
            send(id=request["id"], result=take_turn(fault))


if __name__ == "__main__":
    main(sys.argv[-1].partition("--fault=")[2])
