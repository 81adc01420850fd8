"""Questions for the operator, on the terminal."""

import os
import re
import select

from skill2real_ros.cli.output import Output
from skill2real_ros.core.errors import ErrorCode, Skill2RealError

_PATIENCE = 3600.0  # seconds
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}


def ask(question: str) -> str:
    Output(as_json=True).say(question)
    # One byte at a time, so that no later answer waits unseen in a buffer.
    line = b""
    while not line.endswith(b"\n"):
        byte = select.select([0], [], [], _PATIENCE)[0] and os.read(0, 1)
        if not byte and not line:
            raise Skill2RealError(ErrorCode.NOT_CONFIRMED, f"nobody answered: {question}")
        line += byte or b"\n"
    return line.decode(errors="replace").strip(" .!\r\n\t").lower()


def agrees(question: str) -> bool:
    while (answer := ask(f"{question} [y/n]")) not in _ANSWERS:
        pass
    return _ANSWERS[answer]


def count(question: str) -> int:
    while not re.fullmatch(r"\d{0,4}", answer := ask(f"{question} [0]")):
        pass
    return int(answer or 0)


def confirm(text: str, yes: bool = False) -> None:
    if not yes and not agrees(f"{text} Go on?"):
        raise Skill2RealError(ErrorCode.NOT_CONFIRMED, "stopped at the operator's word")
