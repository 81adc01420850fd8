"""A role may be a user's code. What it raises or returns amiss must not reach a run's files."""

import errno
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import explain
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.learning.registry import Roles
from skill2real_ros.learning.roles import Case, Diagnosis, Proposal, Trial, Trials, Verdict
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.memory import Memory
from skill2real_ros.sim.evidence import Evidence

_Answer = TypeVar("_Answer", Proposal, Diagnosis, Verdict)
_ADAPTERS: dict[type, TypeAdapter[Any]] = {
    kind: TypeAdapter(kind) for kind in (Proposal, Diagnosis, Verdict)
}


class Guarded:
    """All three roles of a run."""

    def __init__(self, roles: Roles) -> None:
        self._roles = roles

    def propose(
        self, memory: Memory, layer: Layer, results: Sequence[Trial], trials: Trials
    ) -> Proposal | None:
        with blaming("the proposer"):
            answer = self._roles.proposer.propose(memory, layer, results, trials)
        return None if answer is None else _checked("the proposer", answer, Proposal)

    def diagnose(self, outcome: Outcome, evidence: Evidence) -> Diagnosis | None:
        with blaming("the verifier"):
            answer = self._roles.verifier.diagnose(outcome, evidence)
        return None if answer is None else _checked("the verifier", answer, Diagnosis)

    def judge(self, case: Case, trials: Trials) -> Verdict:
        with blaming("the governor"):
            answer = self._roles.governor.judge(case, trials)
        return _checked("the governor", answer, Verdict)


@contextmanager
def blaming(role: str) -> Iterator[None]:
    """Give a stray exception a code, and say where it was raised."""
    try:
        yield
    except Skill2RealError:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        frame = traceback.extract_tb(error.__traceback__)[-1]
        message = f"{role} raised {error!r} at {frame.filename}:{frame.lineno}"
        raise Skill2RealError(ErrorCode.INTERNAL, message) from error


def _checked(role: str, answer: Any, kind: type[_Answer]) -> _Answer:
    if not isinstance(answer, kind):
        raise invalid(f"{role} returned a {type(answer).__name__}, not a {kind.__name__}")
    try:
        values = {field.name: getattr(answer, field.name) for field in fields(kind)}
        return _ADAPTERS[kind].validate_python(values)
    except ValidationError as error:
        raise invalid(f"{role} returned a faulty {kind.__name__}: {explain(error)}") from None
