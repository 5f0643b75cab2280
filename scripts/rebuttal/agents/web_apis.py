"""The Anthropic and OpenAI-compatible APIs, through their official SDKs (the `api` extra)."""

import os
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from typing import Any

from rebuttal.agents.failures import classify
from rebuttal.agents.parsers.base import Parser
from rebuttal.agents.protocol import Call, Failure, OnProgress, Reply, Spent
from rebuttal.agents.tools import Tool
from rebuttal.text.files import read_text

MAX_TOKENS = 32_000
# What a server's complaint calls each optional part of a request.
OPTIONAL = {
    "temperature": ("temperature",),
    "effort": ("effort",),
    "schema": ("schema", "response_format", "output_config", "structured"),
    "usage": ("stream_options",),
}


def api_key(tool: Tool, folder: str) -> str | None:
    """From the environment, else from the folder's .env. Nothing but the key is read from there."""
    names = tool.keys or []
    saved: dict[str, str | None] = {}
    if not any(map(os.environ.get, names)) and Path(folder, ".env").is_file() and find_spec("dotenv"):
        from dotenv import dotenv_values

        saved = dotenv_values(stream=StringIO(read_text(Path(folder, ".env"))), interpolate=False)
    return next(filter(None, (os.environ.get(name) or saved.get(name) for name in names)), None)


class ApiAgent:
    def __init__(self, tool: Tool, key: str | None) -> None:
        self.tool = tool
        self.key = key or "none"  # local servers want none, and the SDKs want one
        self.dropped: set[str] = set()

    async def reply(self, call: Call, progress: OnProgress) -> Reply:
        sdk = __import__(self.tool.transport)
        while True:
            parser = Parser(progress, call.reply_limit, Path())
            effort = None if call.effort == "medium" else call.effort
            wanted = {"temperature": call.temperature, "effort": effort, "schema": call.schema, "usage": True}
            options = {name: value for name, value in wanted.items() if value is not None and name not in self.dropped}
            try:
                stop = await getattr(self, f"_{self.tool.transport}")(sdk, call, options, parser)
            except sdk.APIStatusError as error:
                refused = [name for name in options if any(word in error.message for word in OPTIONAL[name])]
                if error.status_code not in (400, 422) or not refused:
                    raise Failure(classify(error.message, error.status_code), error.message) from None
                self.dropped.add(refused[0])
                continue
            except Failure:
                raise
            except Exception as error:  # a stream that breaks raises the errors of the SDK's HTTP client
                raise Failure("offline", str(error) or type(error).__name__) from None
            if stop not in ("end_turn", "stop_sequence", "stop"):
                parser.error = Failure("empty", f"it stopped early: {stop or 'the stream was cut'}")
            parser.notes = [
                f'{self.tool.name} refused "{name}", so it ran without it.' for name in sorted(self.dropped)
            ]
            return parser.result(0)

    def _client(self, kind: Any) -> Any:
        return kind(api_key=self.key, base_url=self.tool.base_url, max_retries=0, timeout=None)

    async def _anthropic(self, sdk: Any, call: Call, options: dict[str, Any], parser: Parser) -> str | None:
        output = {"effort": options["effort"]} if "effort" in options else {}
        if "schema" in options:
            output["format"] = {"type": "json_schema", "schema": sdk.transform_schema(options["schema"])}
        body = {"output_config": output or None, "temperature": options.get("temperature")}
        async with (
            self._client(sdk.AsyncAnthropic) as client,
            client.messages.stream(
                model=call.model,
                max_tokens=MAX_TOKENS,
                system=call.system,
                messages=[{"role": "user", "content": call.prompt}],
                extra_body={name: value for name, value in body.items() if value is not None},
            ) as stream,
        ):
            async for text in stream.text_stream:
                parser.say(text)
            message = await stream.get_final_message()
        parser.model, parser.spent = message.model, Spent(message.usage.input_tokens, message.usage.output_tokens)
        return message.stop_reason and str(message.stop_reason)

    async def _openai(self, sdk: Any, call: Call, options: dict[str, Any], parser: Parser) -> str | None:
        result = {"name": "result", "strict": True, "schema": call.schema}
        body = {
            "temperature": ("temperature", call.temperature),
            "effort": ("reasoning_effort", "high" if call.effort == "max" else call.effort),
            "schema": ("response_format", {"type": "json_schema", "json_schema": result}),
            "usage": ("stream_options", {"include_usage": True}),
        }
        messages = [{"role": "system", "content": call.system}, {"role": "user", "content": call.prompt}]
        stop = None
        async with self._client(sdk.AsyncOpenAI) as client:
            extra = dict(body[name] for name in options)
            async for chunk in await client.chat.completions.create(
                model=call.model, messages=messages, stream=True, extra_body=extra
            ):
                parser.model = chunk.model
                if chunk.usage:
                    parser.spent = Spent(chunk.usage.prompt_tokens, chunk.usage.completion_tokens)
                for choice in chunk.choices or ():
                    parser.say(choice.delta.content or "")
                    stop = choice.finish_reason or stop
        return stop
