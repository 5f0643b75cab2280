"""ollama, through its server: `ollama run` cuts a long prompt without a word."""

import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx

from rebuttal.agents.failures import http_failure
from rebuttal.agents.parsers.events import dig
from rebuttal.agents.parsers.ollama import OllamaParser
from rebuttal.agents.protocol import Call, Failure, OnProgress, Reply
from rebuttal.agents.tools import Tool

PORT = 11434
USUAL_WINDOW = 4096  # tokens
ROOM_TO_REPLY = 4096  # tokens
# Few texts fall outside these.
FEWEST_BYTES_A_TOKEN = 2.5
MOST_BYTES_A_TOKEN = 6


class OllamaAgent:
    """Calls a model with a context that fits the prompt, or refuses the prompt."""

    def __init__(self, tool: Tool) -> None:
        self.tool = tool
        self.address = tool.base_url or os.environ.get("OLLAMA_HOST") or "127.0.0.1"

    async def reply(self, call: Call, progress: OnProgress) -> Reply:
        """Makes the call, or raises Failure."""
        try:
            # No proxy from the environment: the prompt of a local model stays on its network.
            client = httpx.AsyncClient(base_url=_url(self.address), timeout=None, trust_env=False)
            async with client:
                return await self._chat(client, call, progress)
        except (httpx.RequestError, httpx.InvalidURL) as error:
            cause = f"no ollama server answers at {self.address} ({error})"
            raise Failure("other", f'{cause}; start one with "ollama serve"') from None

    async def _chat(self, client: httpx.AsyncClient, call: Call, progress: OnProgress) -> Reply:
        async with _post(client, "api/show", {"model": call.model}) as response:
            await response.aread()
            window = self.tool.context_window or _window_of(_json_of(response))
        size = len(call.system.encode() + call.prompt.encode())
        too_large = f"{call.model} has a context of {window} tokens, and the prompt is {size} bytes"
        if size / MOST_BYTES_A_TOKEN > window:
            raise Failure("too_large", too_large)

        # A power of two, because the server reloads the model whenever this changes.
        needed = int(size / FEWEST_BYTES_A_TOKEN) + ROOM_TO_REPLY
        context = min(window, 2 ** needed.bit_length())
        parser = OllamaParser(progress, call.reply_limit, Path(), call.schema)
        async with _post(client, "api/chat", _request(call, context)) as response:
            async for data in response.aiter_bytes():
                parser.stdout(data)
        reply = parser.result(0)
        if (
            reply.spent.tokens_in or 0
        ) >= context - 1:  # an older server cuts even when told not to
            raise Failure("too_large", too_large, reply.spent)
        return reply


def _url(address: str) -> httpx.URL:
    """An address as OLLAMA_HOST allows it: the scheme, the host and the port may be left out."""
    if address.startswith(":"):
        address = f"127.0.0.1{address}"
    if "://" not in address:
        address = f"http://{address}"
    url = httpx.URL(address)
    # httpx drops a port of 80 from the address that it parses.
    if url.scheme == "http" and not re.search(r":\d+(/|$)", address):
        return url.copy_with(port=PORT)
    return url


@asynccontextmanager
async def _post(
    client: httpx.AsyncClient, path: str, body: dict[str, Any]
) -> AsyncIterator[httpx.Response]:
    async with client.stream("POST", path, json=body) as response:
        if not response.is_success:
            await response.aread()
            message = dig(_json_of(response), "error") or f"HTTP {response.status_code}"
            raise http_failure(str(message), response.status_code, response.headers)
        yield response


def _json_of(response: httpx.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return None


def _request(call: Call, context: int) -> dict[str, Any]:
    options: dict[str, float] = {"num_ctx": context}
    if call.temperature is not None:
        options["temperature"] = call.temperature
    request: dict[str, Any] = {
        "model": call.model,
        "messages": [
            {"role": "system", "content": call.system},
            {"role": "user", "content": call.prompt},
        ],
        "options": options,
        "truncate": False,
        "shift": False,
    }
    if call.schema:
        request["format"] = call.schema
    return request


def _window_of(model: object) -> int:
    """The model's own `num_ctx` if it sets one, else the most that it was trained for."""
    chosen = re.search(r"num_ctx\s+(\d+)", str(dig(model, "parameters")))
    if chosen:
        return int(chosen[1])
    facts = dig(model, "model_info")
    if isinstance(facts, dict):
        for name, value in facts.items():
            if name.endswith(".context_length") and isinstance(value, int):
                return value
    return USUAL_WINDOW
