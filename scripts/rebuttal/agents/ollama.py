"""ollama, through its server: `ollama run` cuts a long prompt without a word, and cannot widen the context."""

import asyncio
import http.client
import json
import os
import re
import socket
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from rebuttal.agents.failures import classify
from rebuttal.agents.parsers.base import Parser, total
from rebuttal.agents.protocol import Call, Failure, OnProgress, Reply, Spent
from rebuttal.agents.tools import Tool

PORT = 11434
ROOM_TO_REPLY = 4096  # tokens
BYTES_PER_TOKEN = (2.5, 6)  # few texts fall outside these


class OllamaAgent:
    def __init__(self, tool: Tool) -> None:
        self.tool = tool
        address = tool.base_url or os.environ.get("OLLAMA_HOST") or "127.0.0.1"
        self.url = urlsplit(address if "://" in address else f"http://{address}")

    async def reply(self, call: Call, progress: OnProgress) -> Reply:
        secure = self.url.scheme == "https"
        kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        connection = kind(self.url.hostname or "127.0.0.1", self.url.port or (443 if secure else PORT))
        sockets: list[socket.socket] = []
        try:
            parser = Parser(progress, call.reply_limit, Path())
            return await asyncio.to_thread(self._chat, connection, sockets, call, parser)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = f'no ollama server answers at {self.url.geturl()} ({error}); start one with "ollama serve"'
            raise Failure("other", cause) from None
        finally:
            for each in sockets:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)  # frees the thread, and stops the model
            connection.close()

    def _chat(
        self, connection: http.client.HTTPConnection, sockets: list[socket.socket], call: Call, parser: Parser
    ) -> Reply:
        def post(path: str, body: dict[str, Any]) -> Iterator[dict[str, Any]]:
            connection.request("POST", self.url.path.rstrip("/") + path, json.dumps({"model": call.model} | body))
            sockets.append(connection.sock)
            response = connection.getresponse()
            for event in map(json.loads, filter(bytes.strip, response)):
                if error := event.get("error"):
                    raise Failure(classify(error, response.status), error)
                yield event

        (shown,) = post("/api/show", {})
        window = self.tool.context_window or _window(shown)
        size = len(call.system.encode() + call.prompt.encode())
        too_large = f"{call.model} has a context of {window} tokens, and the prompt is {size} bytes"
        if size / BYTES_PER_TOKEN[1] > window:
            raise Failure("too_large", too_large)
        # A power of two, because the server reloads the model whenever this changes.
        context = min(window, 1 << int(size / BYTES_PER_TOKEN[0] + ROOM_TO_REPLY).bit_length())
        options = {"num_ctx": context} | ({} if call.temperature is None else {"temperature": call.temperature})
        messages = [{"role": "system", "content": call.system}, {"role": "user", "content": call.prompt}]
        body = {"messages": messages, "options": options, "truncate": False, "shift": False}
        for event in post("/api/chat", body | ({"format": call.schema} if call.schema else {})):
            parser.say(event.get("message", {}).get("content", ""))
            if event.get("done"):
                parser.spent = Spent(total(event.get("prompt_eval_count")), total(event.get("eval_count")))
                if (parser.spent.tokens_in or 0) >= context - 1:  # an older server cuts even when told not to
                    raise Failure("too_large", too_large, parser.spent)
                return parser.result(0)
        raise Failure("empty", "its output ended before the final event")


def _window(shown: dict[str, Any]) -> int:
    """The model's own `num_ctx` if it sets one, else the most that it was trained for."""
    if chosen := re.search(r"num_ctx\s+(\d+)", shown.get("parameters", "")):
        return int(chosen[1])
    return next(
        (int(size) for name, size in shown.get("model_info", {}).items() if name.endswith(".context_length")), 4096
    )
