"""Asking a model for a typed reply: repaired, retried, capped and recorded."""

import importlib.util
import json
import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pydantic import ValidationError

from skill2real_ros.config.models import Model, Models, Role
from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import SchemaT, explain
from skill2real_ros.llm.calls import Call, CallLog
from skill2real_ros.llm.prompt import Picture, Prompt, load_prompts, sections
from skill2real_ros.llm.reading import CUT_OFF, read_reply

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60.0  # wall seconds
_MAX_REPLY = 400_000  # characters
# Generous, since they decide whether a call fits under the cap.
_BYTES_A_TOKEN, _TOKENS_A_PICTURE = 2, 1600


class Client:
    """One role's model. It pickles, and holds no key."""

    def __init__(self, role: Role, models: Models, log: CallLog, max_tokens: int) -> None:
        self._role = role
        self._log = log
        self._max_tokens = max_tokens
        self._prompts = load_prompts(models.prompts)
        self._recording = CallLog.recorded(models.replay) if models.replay else None
        self._model = None if self._recording else _usable(role, models.of(role))
        self.name = self._model.name if self._model else ""  # of whoever gave the latest reply

    def ask(
        self,
        prompts: Sequence[str],
        facts: Mapping[str, str],
        schema: type[SchemaT],
        pictures: Sequence[Picture] = (),
        check: Callable[[SchemaT], object] = lambda _: None,
        deadline: float = math.inf,
    ) -> SchemaT:
        """A reply that fits `schema` and passes `check`, whose errors go back to the model.

        Raises MODEL_FAILED or BUDGET_SPENT. `deadline` is on `time.monotonic`'s clock.
        """
        shape = schema.model_json_schema()
        texts = [*(self._prompts[name] for name in (*prompts, "reply")), json.dumps(shape)]
        prompt = Prompt(self._role, "\n\n".join(texts), (sections(facts),), tuple(pictures), shape)
        while True:
            text = self._reply(prompt, deadline)
            try:
                reply = read_reply(text, schema)
                check(reply)
            except ValidationError as error:
                fault = explain(error)
            except Skill2RealError as error:
                fault = error.message
            except (ValueError, RecursionError) as error:  # from parsers of what it wrote
                fault = repr(error)
            else:
                return reply
            correction = f"{self._prompts['repair']}\n\n{fault[:4000]}"
            prompt = replace(prompt, turns=(*prompt.turns, text, correction))
            if self._recording and not self._recording.latest(prompt.key):
                prompt = self._recording.as_corrected(prompt)
            if not self._may_repair(prompt):
                raise self._failed(f"its reply cannot be used: {fault[:500]}")

    def _may_repair(self, prompt: Prompt) -> bool:
        if self._model:
            return len(prompt.turns) // 2 <= self._model.repairs
        return bool(self._recording and self._recording.latest(prompt.key))

    def _reply(self, prompt: Prompt, deadline: float) -> str:
        call = self._log.latest(prompt.key)
        if call is None or call.state not in ("answered", "replayed"):
            call = (
                self._send(self._model, prompt, deadline) if self._model else self._replay(prompt)
            )
        self.name = call.model
        if call.state == "over_budget":
            raise Skill2RealError(ErrorCode.BUDGET_SPENT, call.text)
        if call.state not in ("answered", "replayed"):
            raise self._failed(call.text)
        return call.text

    def _replay(self, prompt: Prompt) -> Call:
        assert self._recording
        if not (call := self._recording.latest(prompt.key)):
            raise Skill2RealError(
                ErrorCode.UNAVAILABLE,
                f"{self._recording.folder} has no reply to this prompt of the {self._role}; "
                "a replay needs the recorded run's options, memory and prompts",
            )
        state = "replayed" if call.state == "answered" else call.state
        free = Call(key=call.key, role=call.role, model=call.model, state=state, text=call.text)
        return self._log.open(prompt, free, self._max_tokens)

    def _send(self, model: Model, prompt: Prompt, deadline: float) -> Call:
        from skill2real_ros.llm import wire

        size = len("".join((prompt.instructions, *prompt.turns)).encode()) // _BYTES_A_TOKEN
        most = size + _TOKENS_A_PICTURE * len(prompt.pictures) * model.images
        most += model.max_output_tokens
        blank = Call(key=prompt.key, role=self._role, model=model.name, state="sent")
        if time.monotonic() >= deadline:
            late = blank.model_copy(update={"state": "failed", "text": "its time ran out"})
            return self._log.open(prompt, late, self._max_tokens)
        for attempt in range(model.retries + 1):
            held = blank.model_copy(update={"held_tokens": most})
            call = self._log.open(prompt, held, self._max_tokens)
            response = wire.request(model, prompt, min(model.timeout, deadline - time.monotonic()))
            used = response.tokens or (0, 0)
            cut = response.cut_off or len(response.text) > _MAX_REPLY
            call = self._log.close(
                call,
                state="answered" if response.answered else "failed",
                text=response.text[:_MAX_REPLY] + CUT_OFF * cut,
                input_tokens=used[0],
                output_tokens=used[1],
                held_tokens=0 if response.tokens else most,
            )
            pause = min(max(_FIRST_PAUSE * 2**attempt, response.retry_after), _LONGEST_PAUSE)
            again = time.monotonic() + pause
            if not response.transient or attempt == model.retries or again >= deadline:
                break
            while time.monotonic() < again:
                raise_if_cancelled()
                time.sleep(0.05)
        return call

    def _failed(self, why: str) -> Skill2RealError:
        return Skill2RealError(ErrorCode.MODEL_FAILED, f"{self.name} ({self._role}): {why}")


def is_cast(role: Role, models: Models) -> bool:
    """Whether a role has a model or, in a replay, ever asked one."""
    if models.replay:
        return any(call.role == role for call in CallLog.recorded(models.replay).read())
    return models.of(role) is not None


def _usable(role: Role, model: Model | None) -> Model:
    """What would fail every call is refused before the first."""
    if model is None:
        raise invalid(f"the {role} needs a model; name one with --model")
    if not all(map(importlib.util.find_spec, ("pydantic_ai", model.protocol))):
        message = 'models need an extra; in the checkout, run `pip install ".[llm]"`'
        raise Skill2RealError(ErrorCode.UNAVAILABLE, message)
    model.key()
    return model
