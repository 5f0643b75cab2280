"""The events of each CLI, in the shapes that the real one prints.

tests/real/test_replies.py holds them to that. Those of agy follow third parties' reports.
"""

USAGE = {"input_tokens": 100, "output_tokens": 20}
READ = {"path": "plan.md"}
VERSIONS = {
    "claude": "2.1.358 (Claude Code)",
    "codex": "codex-cli 0.177.3",
    "gemini": "0.72.0",
    "opencode": "1.19.5",
    "copilot": "GitHub Copilot CLI 1.0.102.",
}


def events(tool, text, first=None, model="model", key=None):
    """The stream of a reply, or None for a tool that prints plain text.

    `first` is a message after which the model reads a file. `key` names the API key in use.
    """
    if tool not in STREAMS:
        return None
    return list(STREAMS[tool](text, first, model, key))


def _halves(text):
    return text[:30], text[30:]


def _claude(text, first, model, key):
    yield {"type": "system", "subtype": "ui_invalidate", "event": "ui.render"}
    yield {"type": "system", "subtype": "init", "model": model, "apiKeySource": key or "none"}
    if first is not None:
        read = {"type": "tool_use", "name": "Read", "input": {"file_path": "plan.md"}}
        yield from _claude_message("msg_0", first, model, read)
        yield {"type": "user", "message": {"role": "user", "content": [{"type": "tool_result"}]}}
    yield from _claude_message("msg_1", text, model)
    yield {
        "type": "result",
        "subtype": "success",
        "is_error": False,
        "result": text,
        "stop_reason": "end_turn",
        "total_cost_usd": 0.01,
        "usage": USAGE | {"cache_creation_input_tokens": 0, "cache_read_input_tokens": 0},
    }


def _claude_message(id, text, model, tool_use=None):
    def streamed(**event):
        return {"type": "stream_event", "event": event}

    message = {"id": id, "role": "assistant", "model": model}
    yield streamed(type="message_start", message=message)
    for half in _halves(text):
        yield streamed(type="content_block_delta", delta={"type": "text_delta", "text": half})
    yield {"type": "assistant", "message": message | {"content": [{"type": "text", "text": text}]}}
    if tool_use:
        yield {"type": "assistant", "message": message | {"content": [tool_use]}}
    stop_reason = "tool_use" if tool_use else "end_turn"
    yield streamed(type="message_delta", delta={"stop_reason": stop_reason})


def _codex(text, first, model, key):
    yield {"type": "thread.started", "thread_id": "0"}
    yield {"type": "turn.started"}
    if first is not None:
        yield {"type": "item.completed", "item": {"type": "agent_message", "text": first}}
        command = {"type": "command_execution", "command": "/bin/bash -lc 'cat plan.md'"}
        yield {"type": "item.started", "item": command | {"exit_code": None}}
        done = {"exit_code": 0, "aggregated_output": "A plan."}
        yield {"type": "item.completed", "item": command | done}
    yield {"type": "item.completed", "item": {"type": "agent_message", "text": text}}
    yield {"type": "turn.completed", "usage": dict(USAGE)}


def _gemini(text, first, model, key):
    yield {"type": "init", "model": "auto"}
    yield {"type": "message", "role": "user", "content": "The prompt."}
    if first is not None:
        yield {"type": "message", "role": "assistant", "content": first, "delta": True}
        yield {"type": "tool_use", "tool_name": "read_file", "parameters": {"file_path": "plan.md"}}
        yield {"type": "tool_result", "status": "success", "output": ""}
    for half in _halves(text):
        yield {"type": "message", "role": "assistant", "content": half, "delta": True}
    tokens = USAGE | {"total_tokens": 120}
    yield {"type": "result", "status": "success", "stats": tokens | {"models": {model: tokens}}}


def _opencode(text, first, model, key):
    def finish(reason):
        tokens = {"input": 100, "output": 20, "reasoning": 0, "cache": {"read": 0, "write": 0}}
        return {"type": "step_finish", "part": {"reason": reason, "tokens": tokens, "cost": 0}}

    if first is not None:
        yield {"type": "step_start", "part": {"type": "step-start"}}
        yield {"type": "text", "part": {"type": "text", "text": first}}
        state = {"status": "completed", "input": {"filePath": "plan.md"}}
        yield {"type": "tool_use", "part": {"tool": "read", "state": state}}
        yield finish("tool-calls")
    yield {"type": "step_start", "part": {"type": "step-start"}}
    yield {"type": "text", "part": {"type": "text", "text": text}}
    yield finish("stop")


def _copilot(text, first, model, key):
    def message(content, *requests):
        yield {"type": "assistant.turn_start", "data": {"turnId": "0"}}
        for half in _halves(content):
            yield {"type": "assistant.message_delta", "data": {"deltaContent": half}}
        data = {"model": model, "content": content, "toolRequests": list(requests)}
        yield {"type": "assistant.message", "data": data}
        for request in requests:
            data = {"toolName": request["name"], "arguments": dict(READ)}
            yield {"type": "tool.execution_start", "data": data}
        yield {"type": "assistant.turn_end", "data": {"turnId": "0"}}

    if first is not None:
        yield from message(first, {"name": "view", "arguments": dict(READ)})
    yield from message(text)
    yield {"type": "result", "exitCode": 0}


def _agy(text, first, model, key):
    yield {"event": "init", "conversation_id": "0"}
    if first is not None:
        yield {"event": "step_update", "step_update": {"step_index": 0, "text_delta": first}}
    yield {"event": "step_update", "step_update": {"step_index": 2, "text_delta": text}}
    yield {
        "event": "result",
        "result": {"status": "SUCCESS", "response": text, "usage": dict(USAGE)},
    }


STREAMS = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
    "copilot": _copilot,
    "agy": _agy,
}
