"""A model's plainer wording of a sentence that the Brain cannot read.

No rule can prove that two sentences mean the same, so a restatement is never acted on. It is
offered as the answer to a question, and only if the Brain reads it and it has lost nothing obvious.
"""

import re
import time
from collections.abc import Collection

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import Schema
from skill2real_ros.core.protocol import Robot
from skill2real_ros.executor.executor import Executor, check_instruction
from skill2real_ros.llm.client import Client

_THINKING = 120.0  # wall seconds
_NEGATIONS = set(
    "not no never neither nor none nothing except excluding without unless avoid skip".split()
)
_NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()


class Restatement(Schema):
    sentence: str


def restate(
    client: Client, executor: Executor, robot: Robot, instruction: str, question: str
) -> tuple[str, list[str]] | None:
    """The question to ask, with its candidates. None if the model has no plainer words."""
    names, distortions = robot.names(), []
    facts = {
        "Instruction": instruction,
        "What the robot said": question,
        "Things in view": ", ".join(sorted({thing.name for thing in robot.objects()} - {""})),
    }

    def check(reply: Restatement) -> None:
        if sentence := " ".join(reply.sentence.split()):
            check_instruction(sentence)
            if lost := distortion(instruction, sentence, names):
                distortions.append(lost)
                raise invalid(lost)
            if (plan := executor.plan(robot, sentence)).is_unread:
                raise invalid(f"the robot cannot read that either: {plan.message}")

    sentence = ""
    try:
        deadline = time.monotonic() + _THINKING
        reply = client.ask(("restater",), facts, Restatement, check=check, deadline=deadline)
        sentence = " ".join(reply.sentence.split())
    except Skill2RealError as error:
        if error.code != ErrorCode.MODEL_FAILED:
            raise
    if sentence:
        return f'{question} A language model took it to mean: "{sentence}". Is that so?', [sentence]
    if distortions:  # a model that has misread it must not carry it out
        return f"{question} A language model's wording was discarded: {distortions[-1]}.", []
    return None


def distortion(original: str, restated: str, names: Collection[str]) -> str:
    """What a restatement has plainly changed, if anything. `names` are those of known things."""
    before, after = (_landmarks(text, names) for text in (original, restated))
    if ("not" in before) != ("not" in after):
        return f"it {'drops' if 'not' in before else 'adds'} a negation"
    if lost := [word for word in before if word not in after]:
        return f"it leaves out {lost[0]!r}"
    if moved := sorted(_negated(before, names) - _negated(after, names)):
        return f"the negation no longer applies to {moved[0]!r}"
    return ""


def _landmarks(text: str, names: Collection[str]) -> list[str]:
    """Its names, numbers and negations in order, with each of the last as "not"."""
    text = re.sub(r"n['\u2019]t\b|\b(?:dont|cannot)\b", " not", text.casefold())
    text = " ".join(re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+", text))
    known = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "$^"
    found = []
    for name, word in re.findall(rf"\b({known})(?:e?s)?\b|(\S+)", text):
        if name or word[:1].isdigit():
            found.append(name or word)
        elif word in _NUMBERS:
            found.append(str(_NUMBERS.index(word) + 2))
        elif word in _NEGATIONS:
            found.append("not")
    return found


def _negated(landmarks: list[str], names: Collection[str]) -> set[str]:
    """The first name after each negation."""
    words = [word for word in landmarks if word == "not" or word in names]
    return {word for index, word in enumerate(words[1:]) if words[index] == "not"} - {"not"}
