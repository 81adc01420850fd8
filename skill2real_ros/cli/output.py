"""What commands print, and how they exit."""

import errno
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from skill2real_ros.core.errors import ErrorCode, Skill2RealError

if TYPE_CHECKING:
    from skill2real_ros.llm.calls import CallLog

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_BAD_INPUT_CODES = (
    ErrorCode.INVALID_ARGUMENT,
    ErrorCode.INVALID_FILE,
    ErrorCode.INVALID_MEMORY,
    ErrorCode.MEMORY_FROZEN,
    ErrorCode.MEMORY_TAMPERED,
    ErrorCode.NOT_FITTED,
    ErrorCode.NOT_UNDERSTOOD,
    ErrorCode.UNKNOWN_ARM,
    ErrorCode.UNKNOWN_CAMERA,
    ErrorCode.UNKNOWN_OBJECT,
    ErrorCode.UNKNOWN_SKILL,
)


def exit_status(code: ErrorCode) -> int:
    return 0 if code == ErrorCode.NONE else BAD_INPUT if code in _BAD_INPUT_CODES else FAILED


class Output:
    def __init__(self, as_json: bool) -> None:
        self._for_people = sys.stderr if as_json else sys.stdout
        self.result: dict[str, Any] = {}
        self.status = 0
        self.account: CallLog | None = None  # its tokens are reported however the command ends

    def say(self, text: object) -> None:
        """Print plain text. Control characters in it cannot drive the terminal."""
        shown = (c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in str(text))
        try:
            print("".join(shown), file=self._for_people, flush=True)
        except BrokenPipeError:  # its reader, such as `head`, has had enough; the work goes on
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._for_people.fileno())


@contextmanager
def reporting(as_json: bool) -> Iterator[Output]:
    """Turns the block's result, or its error, into output and an exit status."""
    output = Output(as_json)
    failure = None
    try:
        with redirect_stdout(sys.stderr):  # libraries print too
            yield output
    except Skill2RealError as error:
        failure = error
    except ModuleNotFoundError as error:
        failure = Skill2RealError(ErrorCode.UNAVAILABLE, f"{error}; run `skill2real doctor`")
    except OSError as error:
        failure = Skill2RealError(ErrorCode.INVALID_FILE, str(error))
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            why = f"the disk is full; make room, and try again ({error})"
            failure = Skill2RealError(ErrorCode.UNAVAILABLE, why)
    except KeyboardInterrupt:
        output.result, output.status = {"error": "cancelled", "message": "Ctrl-C"}, INTERRUPTED
    if failure:
        Output(as_json=True).say(f"error: {failure}")
        output.result = {"error": failure.code.label, "message": failure.message}
        output.status = exit_status(failure.code)
    with suppress(Skill2RealError, OSError):  # a damaged record has been reported above
        if output.account and (usage := output.account.usage()).calls:
            output.say(usage)
            output.result["model_usage"] = asdict(usage)
    if as_json:
        print(json.dumps(output.result, indent=2))
    sys.exit(output.status)
