"""One request, through pydantic-ai. Its `Agent` is not used: that checks for releases online."""

import asyncio
import json
import time
from dataclasses import dataclass
from functools import cache, partial

import httpx2
from pydantic_ai import direct, exceptions, messages, models
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from skill2real_ros.config.models import HOSTED_KEYS, Model, read_key
from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.llm.bodies import read_body
from skill2real_ros.llm.prompt import Prompt

_POLL = 0.1  # wall seconds
_SHORTEST_SECRET = 8  # a shorter key, such as "none", is also a word that replies may need
_PLAIN_HEADERS = ("host", "accept", "content-", "user-agent", "anthropic-version", "anthropic-beta")
_certificates = cache(httpx2.create_ssl_context)  # slow to load


@dataclass(frozen=True)
class Response:
    text: str  # the reply, or why there is none
    answered: bool = False
    transient: bool = False  # whether trying again may help
    retry_after: float = 0.0
    tokens: tuple[int, int] | None = None  # in and out; None if the server may have charged more
    cut_off: bool = False


def request(model: Model, prompt: Prompt, seconds: float) -> Response:
    """Whatever the server does, this returns in time, and with no key in the text."""
    key = model.key()
    try:
        content = asyncio.run(_within(seconds, model, key, prompt))
    except Skill2RealError:
        raise
    except (TimeoutError, exceptions.ModelTimeoutError):
        return Response(f"no reply within {seconds:.3g} s", transient=True)
    except exceptions.ModelHTTPError as error:
        text = _without_keys(f"HTTP {error.status_code}: {error.body}", key, 1)[:500]
        transient = error.status_code in (408, 409, 429) or error.status_code >= 500
        return Response(text, False, transient, error.retry_after or 0.0, (0, 0))
    except Exception as error:  # the libraries raise all kinds
        text = _without_keys(f"{type(error).__name__}: {error}", key, 1)[:500]
        if _never_connected(error):
            return Response(f"cannot connect to {model.url}", transient=True, tokens=(0, 0))
        return Response(text, transient=True)
    try:
        body = read_body(model.protocol, content)
    except (ValueError, RecursionError):
        shown = _without_keys(content.decode(errors="replace"), key, 1)[:500]
        return Response(f"no reply in the {model.protocol} protocol: {shown}", transient=True)
    if body.refused:
        return Response("it refused to answer", tokens=body.tokens)
    text = _without_keys(body.text, key, _SHORTEST_SECRET)
    return Response(text, answered=True, tokens=body.tokens, cut_off=body.cut_off)


async def _within(seconds: float, model: Model, key: str, prompt: Prompt) -> bytes:
    """The body of a response that reports success."""
    bodies: list[bytes] = []

    async def keep(response: httpx2.Response) -> None:
        if response.is_success:
            bodies.append(await response.aread())
            raise asyncio.CancelledError  # the libraries' part is over

    own_headers = [partial(_own_headers_only, model, key)] if model.base_url else []
    async with httpx2.AsyncClient(
        timeout=seconds,
        verify=_certificates(),
        follow_redirects=False,
        trust_env=model.url.startswith("https:"),  # plain requests never go by way of a proxy
        event_hooks={"request": [*own_headers], "response": [keep]},
    ) as http:
        connected = _connect(model, key, http)
        deadline = time.monotonic() + seconds
        task = asyncio.create_task(_ask(connected, model, prompt))
        try:
            while not (await asyncio.wait([task], timeout=_POLL))[0]:
                raise_if_cancelled()
                if time.monotonic() > deadline:
                    raise TimeoutError
            if not bodies:
                task.result()  # raises the reason
            return bodies[0]
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)


def _connect(model: Model, key: str, http: httpx2.AsyncClient) -> models.Model:
    key = key or "none"  # or the libraries would look for a hosted one
    if model.protocol == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AsyncAnthropic(api_key=key, base_url=model.url, http_client=http, max_retries=0)
        return AnthropicModel(model.name, provider=AnthropicProvider(anthropic_client=anthropic))

    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    openai = AsyncOpenAI(api_key=key, base_url=model.url, http_client=http, max_retries=0)
    return OpenAIChatModel(model.name, provider=OpenAIProvider(openai_client=openai))


async def _ask(connected: models.Model, model: Model, prompt: Prompt) -> None:
    first: list[messages.UserContent] = [prompt.turns[0]]
    for caption, jpeg in prompt.pictures if model.images else ():
        first += [caption, messages.BinaryContent(jpeg, media_type="image/jpeg")]
    opening = messages.UserPromptPart(first if len(first) > 1 else prompt.turns[0])
    history: list[messages.ModelMessage] = [
        messages.ModelRequest([messages.SystemPromptPart(prompt.instructions), opening])
    ]
    for reply, correction in zip(prompt.turns[1::2], prompt.turns[2::2], strict=True):
        history.append(messages.ModelResponse([messages.TextPart(reply.strip() or "(nothing)")]))
        history.append(messages.ModelRequest([messages.UserPromptPart(correction)]))

    settings = ModelSettings(max_tokens=model.max_output_tokens, timeout=model.timeout)
    if model.temperature is not None:
        settings["temperature"] = model.temperature
    parameters = models.ModelRequestParameters()
    if model.constrained and connected.profile.get("supports_json_schema_output"):
        shape = OutputObjectDefinition(prompt.schema, name=prompt.schema["title"], strict=True)
        parameters = models.ModelRequestParameters(output_mode="native", output_object=shape)
    await direct.model_request(
        connected, history, model_settings=settings, model_request_parameters=parameters
    )


async def _own_headers_only(model: Model, key: str, outgoing: httpx2.Request) -> None:
    """The libraries add headers from the environment, which are meant for the hosted services."""
    for name in list(outgoing.headers):
        if not name.startswith(_PLAIN_HEADERS):
            del outgoing.headers[name]
    if key and model.protocol == "anthropic":
        outgoing.headers["x-api-key"] = key
    elif key:
        outgoing.headers["authorization"] = f"Bearer {key}"


def _without_keys(text: str, key: str, shortest: int) -> str:
    for secret in (key, *map(read_key, HOSTED_KEYS)):
        if len(secret) >= shortest:
            escaped = json.dumps(secret)[1:-1]
            for form in (secret, escaped, escaped.replace("/", "\\/"), repr(secret)[1:-1]):
                text = text.replace(form, "[key]")
    return text.encode(errors="replace").decode()


def _never_connected(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, httpx2.ConnectError) or _never_connected(error.__cause__)
    )
