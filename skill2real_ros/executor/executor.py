"""Runs a memory's entries against a robot, in the Monty sandbox."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from typing import Any, Final, Self

from pydantic_monty import (
    Monty,
    MontyError,
    MontyRuntimeError,
    MontySession,
    MontyTypingError,
    OSPolicy,
    ResourceLimits,
)

from skill2real_ros.brain.forms import in_words, is_data, read_orders
from skill2real_ros.core.checks import check_text, invalid, sendable
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.protocol import MOTIONS, Robot
from skill2real_ros.core.types import Box
from skill2real_ros.core.verdicts import Plan, Progress
from skill2real_ros.executor.allowance import MAX_ROUND_TRIPS
from skill2real_ros.executor.arguments import read_arguments
from skill2real_ros.executor.bridge import TRACED, Intake, invocation, prelude, stubs, to_sandbox
from skill2real_ros.executor.dialogue import Dialogue, Errand
from skill2real_ros.executor.host import Host
from skill2real_ros.executor.program import SCRIPT, assemble
from skill2real_ros.executor.signatures import is_finite
from skill2real_ros.executor.trace import Outcome, Step
from skill2real_ros.memory.entry import invalid_memory
from skill2real_ros.memory.memory import Memory

TASK_ENTRY = "run_task"
MAX_INSTRUCTION_CHARACTERS = 1000
MAX_ANSWERS = 20
_LIMITS = ResourceLimits(
    max_feed_duration_secs=5.0,  # of the skill's own computing; time in the robot is not counted
    max_memory=64_000_000,
    max_recursion_depth=200,
    max_suspensions=MAX_ROUND_TRIPS,
)
# The sandbox cannot renew its limits, so for a planned task the host keeps the count.
_PLANNED: ResourceLimits = {
    **_LIMITS,
    "max_feed_duration_secs": None,
    "max_turn_duration_secs": 5.0,
    "max_suspensions": 2**53,
}
# The type check grows with the entries.
_CHECKING: ResourceLimits = {**_LIMITS, "max_feed_duration_secs": 40.0, "max_memory": 1_000_000_000}
_CODE_BYTES = 35  # for each character of the entries, beside what a run may use
_REPEATABLE = OSPolicy(
    datetime=datetime(2000, 1, 1, tzinfo=UTC), sleep="zero", random_start={"seed": 0}
)

OnStep = Callable[[Step], None]


class Executor:
    """Checks the whole memory when it is made, so a faulty one never reaches a robot."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.program = assemble(memory)
        with ExitStack() as resources:
            # By the CPU's clock, so that a busy computer fails no skill.
            pool = Monty(
                max_processes=2, checkout_timeout=30, request_timeout=60, execution_clock="cpu"
            )
            self._pool = resources.enter_context(pool)
            self._type_check()
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def run_task(
        self,
        robot: Robot,
        instruction: str,
        on_step: OnStep = lambda _: None,
        answers: Sequence[str] = (),
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> Outcome:
        """Hand an instruction to the Brain, with the answers to its questions so far."""
        return self._run_task(robot, instruction, on_step, Errand(answers, on_progress))

    def plan(self, robot: Robot, instruction: str, answers: Sequence[str] = ()) -> Plan:
        """What the Brain would do. One that states no goals runs up to its first motion."""
        errand = Errand(answers, plan_only=True)
        outcome = self._run_task(robot, instruction, lambda _: None, errand)
        if errand.plan:
            return errand.plan
        if outcome.error in (ErrorCode.NONE, ErrorCode.PLAN_ONLY):
            motions = [step for step in outcome.steps if step.call in MOTIONS]
            first = [f"{step.skill}: {step.call}({step.arguments})" for step in motions]
            return Plan("ready", [], first, "this memory states no goals; it would begin so")
        status: Final = "question" if outcome.verdict == "question" else "refused"
        return Plan(
            status, [], [], outcome.message, outcome.candidates, outcome.error, outcome.is_unread
        )

    def _run_task(self, robot: Robot, instruction: str, on_step: OnStep, errand: Errand) -> Outcome:
        def arguments() -> dict[str, Any]:
            if len(errand.answers) > MAX_ANSWERS:
                raise invalid(f"a task takes at most {MAX_ANSWERS} answers")
            for text in (instruction, *errand.answers):
                check_instruction(text)
            if not is_data(instruction):
                return {"instruction": instruction}
            if not self.program.knowing:
                raise invalid("this memory has no knowledge, so it takes words and no goals")
            errand.orders = read_orders(instruction)
            return {
                "instruction": "; ".join(map(in_words, errand.orders))[:MAX_INSTRUCTION_CHARACTERS]
            }

        if TASK_ENTRY not in self.memory.entries:
            why = f"cannot read {instruction[:200]!r}: the memory has no {TASK_ENTRY} entry"
            return Outcome(ErrorCode.NOT_UNDERSTOOD, why, [])
        return self._run(robot, TASK_ENTRY, arguments, on_step, errand)

    def run_skill(
        self, robot: Robot, name: str, arguments: str = "", on_step: OnStep = lambda _: None
    ) -> Outcome:
        """Run one entry, with arguments as a JSON object."""
        functions = self.program.functions
        return self._run(
            robot,
            name,
            lambda: read_arguments(functions[name], arguments, robot),
            on_step,
            Errand(),
        )

    def _run(
        self,
        robot: Robot,
        name: str,
        read: Callable[[], dict[str, Any]],
        on_step: OnStep,
        errand: Errand,
    ) -> Outcome:
        try:
            self.memory.entry(name)
            arguments = to_sandbox(read())
            is_scoped = any(entry.card.only_with for entry in self.memory.entries.values())
            knowing = self.program.knowing_with(robot.names() if is_scoped else [])
        except Skill2RealError as error:
            return Outcome(error.code, error.message, [])

        value, failure = None, Skill2RealError(ErrorCode.NONE, "")
        is_planned = name == TASK_ENTRY and bool(self.program.knowing)
        with self._session(_PLANNED if is_planned else _LIMITS) as session:
            assert session.worker_pid is not None
            host = Host(robot, session.worker_pid, on_step, may_move=not errand.plan_only)
            host.surveys = name == TASK_ENTRY and not errand.plan_only
            dialogue = Dialogue(host, errand)
            program = self.program
            try:
                with host.watching(), ExitStack() as loans:
                    names = host.names(_world=dialogue.serve_world)
                    _load(session, self.program.runnable)
                    started = session.feed_start(
                        invocation(name, program.functions, program.linked, knowing),
                        inputs={"_arguments": arguments},
                        external_lookup={n: _lent(own, loans) for n, own in names.items()},
                        print_callback=_lent(host.note_output, loans),
                    )
                    returned = dialogue.finish(started)
                value = host.take(returned)
            except MontyError as error:
                failure = self._explain(error, host)
            except Skill2RealError as error:
                failure = error
            functions, sizes = [], {}
            with suppress(MontyError, RuntimeError, Skill2RealError):  # it may not have survived
                functions, boxes = Intake()(session.feed_run(TRACED))
                sizes = {k: b for k, b in boxes.items() if isinstance(b, Box) and is_finite(b)}
        if isinstance(host.fatal, Skill2RealError):
            failure = host.fatal
        elif host.fatal:
            raise host.fatal
        code, message = failure.code, sendable(failure.message)
        return dialogue.with_verdicts(
            Outcome(code, message, host.steps, value, functions, sizes, host.fates)
        )

    def _explain(self, error: MontyError, host: Host) -> Skill2RealError:
        if not isinstance(error, MontyRuntimeError):
            return Skill2RealError(ErrorCode.SKILL_CRASHED, str(error)[:2000])
        text = error.display("msg")
        for shown in reversed(host.errors):
            if text == str(shown):
                return shown
        own = self.program.linked.values()
        lines = [frame.line for frame in error.traceback() if frame.function_name in own]
        where = f"{self.program.origins[lines[-1] - 1]}: " if lines else ""
        what = self.program.renamed(error.display("type-msg")[:2000])
        return Skill2RealError(ErrorCode.SKILL_CRASHED, where + what)

    def _type_check(self) -> None:
        """They must also load within the limits of a run."""
        try:
            for type_check, script in ((True, self.program.source), (False, self.program.runnable)):
                with self._session(_CHECKING if type_check else _LIMITS, type_check) as session:
                    _load(session, script)
        except MontyTypingError as error:
            raise invalid_memory(self.program.relocate(error.display()).strip()) from None
        except MontyError as error:
            raise invalid_memory(f"the entries do not load: {error}") from None

    def _session(self, limits: ResourceLimits, type_check: bool = False) -> MontySession:
        room = (limits["max_memory"] or 0) + _CODE_BYTES * len(self.program.runnable)
        return self._pool.checkout(
            script_name=SCRIPT,
            limits={**limits, "max_memory": room},
            os_policy=_REPEATABLE,
            type_check=type_check,
            type_check_stubs=stubs(),
            type_check_format="concise",
        )


def check_instruction(instruction: str) -> None:
    """Words, or goals as JSON."""
    if is_data(instruction):
        read_orders(instruction)
        return
    if len(instruction) > MAX_INSTRUCTION_CHARACTERS or not instruction.strip():
        raise invalid(f"an instruction has 1 to {MAX_INSTRUCTION_CHARACTERS} characters")
    check_text("an instruction", instruction)


def _lent(function: Callable[..., Any], loans: ExitStack) -> Callable[..., Any]:
    """The garbage collector cannot see through a snapshot, so a cycle with one would stay."""
    held = [function]
    loans.callback(held.clear)
    return lambda *args, **kwargs: held[0](*args, **kwargs)


def _load(session: MontySession, source: str) -> None:
    session.feed_run(prelude(), skip_type_check=True)
    session.feed_run(source, print_callback=_ignore)


def _ignore(_stream: str, _text: str) -> None:
    """What is printed on loading belongs to no run."""
