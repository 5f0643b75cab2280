"""A loopback stand-in for the vendors' model APIs, so that the real CLIs run with no account.

    with StandIn(lambda request: Say("Use Postgres.")) as models:
        subprocess.run(["codex", "exec", "-"], input=b"hi", env=os.environ | models.configure(home))

Run it inside `sealed`. It proves argv, events, permissions and errors, never a model's judgement.
"""

import json
import threading
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Literal, Self

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    """A tool call. A string argument makes it a custom tool call, which codex's `exec` needs."""

    tool: str
    arguments: Json | str


@dataclass(frozen=True)
class Say:
    """A message. It may go on to call a tool, or end at the output limit or in a refusal."""

    text: str
    then: Call | None = None
    ending: Literal["stop", "limit", "refusal"] = "stop"


@dataclass(frozen=True)
class Refuse:
    """An HTTP error. `more` adds fields to its body."""

    status: int
    message: str = "refused by the stand-in"
    headers: dict[str, str] = field(default_factory=dict)
    more: Json = field(default_factory=dict)


Step = Say | Call | Refuse
REFUSAL = {
    "type": "refusal",
    "category": "reasoning_extraction",
    "explanation": "The stand-in declines this request.",
}


@dataclass(frozen=True)
class Request:
    api: str
    body: Json
    size: int
    headers: dict[str, str]
    path: str

    @property
    def text(self) -> str:
        """Every string in the conversation, in order."""
        return "\n".join(_strings([self.body.get(k) for k in ("messages", "input", "contents")]))

    @property
    def tools(self) -> list[str]:
        return [
            tool.get("name") or tool.get("function", {}).get("name")
            for tool in self.body.get("tools", ())
        ]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


def _anthropic(step: Say, body: Json) -> Iterator[Json]:
    message = {"id": _id("msg"), "type": "message", "role": "assistant", "model": body["model"]}
    usage = {"input_tokens": 100, "output_tokens": 1}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    stop = {"stop": "end_turn", "limit": "max_tokens", "refusal": "refusal"}[step.ending]
    blocks: list[tuple[Json, Json]] = []
    if step.text:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}))
    if step.then:
        stop = "tool_use"
        block = {"type": "tool_use", "id": _id("toolu"), "name": step.then.tool, "input": {}}
        arguments = json.dumps(step.then.arguments)
        blocks.append((block, {"type": "input_json_delta", "partial_json": arguments}))
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": stop, "stop_details": REFUSAL if stop == "refusal" else None}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 20}}
    yield {"type": "message_stop"}


def _responses(step: Say, body: Json) -> Iterator[Json]:
    items: list[Json] = []
    if step.text:
        content = [{"type": "output_text", "text": step.text}]
        items.append({"type": "message", "role": "assistant", "id": _id("msg"), "content": content})
    if step.then:
        call = {"call_id": _id("call"), "name": step.then.tool}
        if isinstance(step.then.arguments, str):
            items.append({"type": "custom_tool_call", **call, "input": step.then.arguments})
        else:
            arguments = json.dumps(step.then.arguments)
            items.append({"type": "function_call", **call, "arguments": arguments})
    for item in items:
        yield {"type": "response.output_item.done", "item": item}
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    response = {"id": _id("resp"), "usage": usage}
    if step.ending == "stop":
        yield {"type": "response.completed", "response": response}
    else:
        reason = {"limit": "max_output_tokens", "refusal": "content_filter"}[step.ending]
        response["incomplete_details"] = {"reason": reason}
        yield {"type": "response.incomplete", "response": response}


def _gemini(step: Say, body: Json) -> Iterator[Json]:
    parts: list[Json] = []
    if step.text:
        parts.append({"text": step.text})
    if step.then:
        call = {"name": step.then.tool, "args": step.then.arguments}
        parts.append({"functionCall": call, "thoughtSignature": "c2ln"})
    finish = {"stop": "STOP", "limit": "MAX_TOKENS", "refusal": "SAFETY"}[step.ending]
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120}
    yield {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": finish}],
        "usageMetadata": usage,
    }


def _chat(step: Say, body: Json) -> Iterator[Json]:
    delta: Json = {"role": "assistant"}
    finish = {"stop": "stop", "limit": "length", "refusal": "content_filter"}[step.ending]
    if step.text:
        delta["content"] = step.text
    if step.then:
        finish = "tool_calls"
        function = {"name": step.then.tool, "arguments": json.dumps(step.then.arguments)}
        call = {"index": 0, "id": _id("call"), "type": "function", "function": function}
        delta["tool_calls"] = [call]
    chunk = {"id": _id("chat"), "object": "chat.completion.chunk", "created": 1}
    chunk["model"] = body["model"]
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    yield {**chunk, "choices": [{"index": 0, "delta": delta}]}
    yield {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage}


APIS = {
    "/messages": ("anthropic", _anthropic),
    "/responses": ("responses", _responses),
    ":streamGenerateContent": ("gemini", _gemini),
    "/chat/completions": ("chat", _chat),
}
GEMINI_ROUTER_REPLY = Say('{"complexity_reasoning": "stand-in", "complexity_score": 90}')


class _Handler(BaseHTTPRequestHandler):
    server: "StandIn"

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_GET(self) -> None:
        self._send(404, "application/json", "{}")

    do_HEAD = do_GET

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = self.path.partition("?")[0]
        if path.endswith(":generateContent"):
            return self._send(
                200, "application/json", json.dumps(next(_gemini(GEMINI_ROUTER_REPLY, {})))
            )
        if not (found := [api for ending, api in APIS.items() if path.endswith(ending)]):
            return self.do_GET()
        api, encode = found[0]
        request = Request(api, json.loads(raw), len(raw), dict(self.headers), path)
        self.server.requests.append(request)
        step = self.server.respond(request)
        if isinstance(step, Refuse):
            error = {"type": "error", "code": step.status, "message": step.message} | step.more
            body = json.dumps({"error": error})
            return self._send(step.status, "application/json", body, **step.headers)
        if isinstance(step, Call):
            step = Say("", then=step)
        frames = [
            (f"event: {event['type']}\n" if "type" in event else "")
            + f"data: {json.dumps(event)}\n\n"
            for event in encode(step, request.body)
        ]
        return self._send(
            200,
            "text/event-stream",
            "".join(frames) + ("data: [DONE]\n\n" if api == "chat" else ""),
        )

    def _send(self, status: int, content_type: str, body: str, **headers: str) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(body.encode())))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body.encode())


class StandIn(ThreadingHTTPServer):
    """Answers each streamed model request with `respond(request)` and keeps it in `requests`."""

    def __init__(self, respond: Callable[[Request], Step]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond = respond
        self.requests: list[Request] = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.shutdown()
        self.server_close()

    def configure(self, home: Path) -> dict[str, str]:
        """Writes the CLIs' settings under a throwaway `home`; returns the variables they need."""
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.url}/v1", "apiKey": "dummy"},
            "models": {"model": {}},
        }
        files = {
            ".codex/config.toml": (
                'model_provider = "standin"\n[analytics]\nenabled = false\n'
                "[model_providers.standin]\n"
                f'name = "standin"\nbase_url = "{self.url}/v1"\nwire_api = "responses"\n'
            ),
            ".gemini/settings.json": json.dumps(
                {
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                    "privacy": {"usageStatisticsEnabled": False},
                }
            ),
            ".config/opencode/opencode.json": json.dumps(
                {"model": "standin/model", "provider": {"standin": provider}}
            ),
        }
        for name, content in files.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(content)
        return {
            "HOME": str(home),
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "GEMINI_API_KEY": "dummy",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{self.url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "model",
        }
