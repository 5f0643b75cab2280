"""The Anthropic API, through its SDK (the `api` extra). Loaded only when a seat uses it."""

from json import JSONDecodeError
from typing import Any

import anthropic

from rebuttal.agents.answer import Answer
from rebuttal.agents.failures import refusal
from rebuttal.agents.parsers.base import total
from rebuttal.agents.parsers.events import dig
from rebuttal.agents.protocol import Failure, Spent
from rebuttal.agents.web_apis import ApiRequest, Outcome, status_failure

MAX_TOKENS = 32_000


async def send(request: ApiRequest, answer: Answer) -> Outcome:
    """Streams one message into `answer`. An error that is not the server's is left to rise."""
    try:
        return await _stream(request, answer)
    except anthropic.APIStatusError as error:
        raise status_failure(error.message, error.status_code, error.response.headers) from None
    except anthropic.APIConnectionError as error:
        raise Failure("offline", error.message) from None
    except JSONDecodeError as error:
        raise Failure("other", f"its server sent an event that is not JSON: {error}") from None


async def _stream(request: ApiRequest, answer: Answer) -> Outcome:
    call = request.call
    start: object = None
    end: object = None
    async with anthropic.AsyncAnthropic(
        api_key=request.key, base_url=request.base_url, max_retries=0, timeout=None
    ) as client:
        events = await client.messages.create(
            model=call.model or "",
            max_tokens=MAX_TOKENS,
            system=call.system,
            messages=[{"role": "user", "content": call.prompt}],
            stream=True,
            extra_body=_optional_parts(request.options),
        )
        async for event in events:
            match event.to_dict(warnings=False):
                case {"type": "message_start", "message": message}:
                    start = message
                case {"delta": {"type": "text_delta", "text": str(text)}}:
                    answer.say(text)
                case {"type": "message_delta"} as last:
                    end = last
    return _outcome(start, end)


def _optional_parts(options: dict[str, Any]) -> dict[str, Any]:
    body: dict[str, Any] = {}
    output: dict[str, Any] = {}
    if "temperature" in options:
        body["temperature"] = options["temperature"]
    if "effort" in options:
        output["effort"] = options["effort"]
    if "schema" in options:
        schema = anthropic.transform_schema(options["schema"])
        output["format"] = {"type": "json_schema", "schema": schema}
    if output:
        body["output_config"] = output
    return body


def _outcome(start: object, end: object) -> Outcome:
    tokens_in = dig(end, "usage", "input_tokens") or dig(start, "usage", "input_tokens")
    spent = Spent(total(tokens_in), total(dig(end, "usage", "output_tokens")))
    stop_reason = dig(end, "delta", "stop_reason")
    refused = None
    if stop_reason == "refusal":
        details = dig(end, "delta", "stop_details")
        refused = refusal(dig(details, "category"), dig(details, "explanation"))
    return Outcome(dig(start, "model"), spent, stop_reason, refused)
