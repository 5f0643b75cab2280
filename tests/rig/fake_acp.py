"""A fake ACP agent. It asks its client for this and that, and replies with what it was granted."""

import json
import sys
import time


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def ask(method, **params):
    send(id="mine", method=method, params={"sessionId": "s", **params})
    return json.loads(sys.stdin.readline())


def tries():
    options = [
        {"optionId": name, "name": name, "kind": kind} for name, kind in (("yes", "allow_once"), ("no", "reject_once"))
    ]
    granted = {"argv": sys.argv[1:]}
    for wish in ("read plan.md", "read ../outside", "read .env", "edit plan.md", "execute plan.md"):
        kind, path = wish.split()
        call = {"toolCallId": "1", "kind": kind, "locations": [{"path": path}]}
        granted[wish] = ask("session/request_permission", toolCall=call, options=options)["result"]["outcome"][
            "optionId"
        ]
    for method in ("fs/write_text_file", "terminal/create"):
        granted[method] = "error" if "error" in ask(method, path="/x", content="", command="true") else "yes"
    return json.dumps(granted)


def main(fault):
    while line := sys.stdin.readline():
        request = json.loads(line)
        if request["method"] == "session/prompt":
            if fault == "dies":
                sys.exit("It broke.")
            time.sleep(120 * (fault == "hangs"))
            text = "Error: Authentication failed" if fault == "error-as-text" else tries()
            update = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}
            send(method="session/update", params={"sessionId": "s", "update": update})
        if request["method"] == "session/new" and fault == "signed-out":
            send(id=request["id"], error={"code": -32000, "message": "Who are you?"})
        else:
            results = {"initialize": {"protocolVersion": 1}, "session/new": {"sessionId": "s"}}
            send(id=request["id"], result=results.get(request["method"], {"stopReason": "end_turn"}))


if __name__ == "__main__":
    main(sys.argv[-1].partition("--fault=")[2])
