"""OpenAI-compatible APIs, through OpenAI's SDK (the `api` extra). Loaded when a seat uses it."""

from json import JSONDecodeError
from typing import Any

import openai

from rebuttal.agents.answer import Answer
from rebuttal.agents.failures import classify, refusal
from rebuttal.agents.parsers.base import total
from rebuttal.agents.parsers.events import dig
from rebuttal.agents.protocol import Failure, Spent
from rebuttal.agents.web_apis import ApiRequest, Outcome, status_failure


async def send(request: ApiRequest, answer: Answer) -> Outcome:
    """Streams one message into `answer`. An error that is not the server's is left to rise."""
    try:
        return await _stream(request, answer)
    except openai.APIStatusError as error:
        raise status_failure(error.message, error.status_code, error.response.headers) from None
    except openai.APIConnectionError as error:
        raise Failure("offline", error.message) from None
    except openai.APIError as error:  # one that came in the middle of the stream
        raise Failure(classify(error.message), error.message) from None
    except JSONDecodeError as error:
        raise Failure("other", f"its server sent an event that is not JSON: {error}") from None


async def _stream(request: ApiRequest, answer: Answer) -> Outcome:
    call = request.call
    message = StreamedMessage(answer)
    async with openai.AsyncOpenAI(
        api_key=request.key, base_url=request.base_url, max_retries=0, timeout=None
    ) as client:
        chunks = await client.chat.completions.create(
            model=call.model or "",
            messages=[
                {"role": "system", "content": call.system},
                {"role": "user", "content": call.prompt},
            ],
            stream=True,
            extra_body=_optional_parts(request.options),
        )
        async for chunk in chunks:
            message.add(chunk.to_dict(warnings=False))
    return message.outcome()


def _optional_parts(options: dict[str, Any]) -> dict[str, Any]:
    body: dict[str, Any] = {}
    if "temperature" in options:
        body["temperature"] = options["temperature"]
    if "effort" in options:
        body["reasoning_effort"] = options["effort"].replace("max", "high")
    if "schema" in options:
        result = {"name": "result", "strict": True, "schema": options["schema"]}
        body["response_format"] = {"type": "json_schema", "json_schema": result}
    if "usage" in options:
        body["stream_options"] = {"include_usage": True}
    return body


class StreamedMessage:
    """Gathers a message from its chunks, of which compatible servers may leave out any part."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        self.model: object = None
        self.usage: object = None
        self.stop_reason: object = None
        self.refusal = ""

    def add(self, chunk: dict[str, Any]) -> None:
        """Takes the next chunk."""
        self.model = chunk.get("model") or self.model
        self.usage = chunk.get("usage") or self.usage
        for choice in chunk.get("choices") or ():
            self.stop_reason = dig(choice, "finish_reason") or self.stop_reason
            match dig(choice, "delta"):
                case {"refusal": str(text)} if text:
                    self.refusal += text
                case {"content": str(text)}:
                    self.answer.say(text)

    def outcome(self) -> Outcome:
        """How the message ended."""
        tokens_in = total(dig(self.usage, "prompt_tokens"))
        spent = Spent(tokens_in, total(dig(self.usage, "completion_tokens")))
        refused = None
        if self.stop_reason == "content_filter":
            refused = refusal(self.stop_reason, self.refusal)
        elif self.refusal:
            refused = refusal(None, self.refusal)
        return Outcome(self.model, spent, self.stop_reason, refused)
