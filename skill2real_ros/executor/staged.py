"""Model-driven execution: look, have a model write the next stage, run it, and look again."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, Protocol, cast

from skill2real_ros.brain.forms import is_data
from skill2real_ros.config.models import Execution, Models, Recall, Role
from skill2real_ros.core.checks import invalid, sendable
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import Schema
from skill2real_ros.core.protocol import MOTIONS, Robot
from skill2real_ros.core.verdicts import GoalReport, Plan, Progress
from skill2real_ros.executor.briefing import (
    STAGE_ENTRY,
    api_reference,
    call_trace,
    recall,
    timeless,
)
from skill2real_ros.executor.executor import Executor, OnStep, check_instruction
from skill2real_ros.executor.host import FATAL
from skill2real_ros.executor.restating import restate
from skill2real_ros.executor.trace import Outcome, Step, summarize
from skill2real_ros.executor.user import OnProgress
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.llm.client import Client, is_cast
from skill2real_ros.llm.prompt import Picture, fenced
from skill2real_ros.memory.memory import Memory

MAX_STAGES = 12
DECISION = "decide"  # the call by which a trace shows that a model had a turn
_CARD = "{rule: One stage., applies_when: Now., refuted_by: The next look.}"
_UNGROUNDED = (ErrorCode.NOT_UNDERSTOOD, ErrorCode.UNKNOWN_OBJECT)
_THINKING = 1200.0  # wall seconds, so that a slow model ends its episode before a client gives up


class Viewer(Protocol):
    def views(self) -> dict[str, bytes]:
        """A JPEG from each camera."""


class NextStage(Schema):
    reasoning: str
    status: Literal["act", "done", "unsure", "give_up"]
    code: str


@dataclass(frozen=True)
class StageRun:
    code: str
    outcome: Outcome

    def __str__(self) -> str:
        error, message, value = self.outcome.error, self.outcome.message, self.outcome.value
        ending = f"Failed with {error.label}: {message}" if error else f"Returned: {value}"
        trace = call_trace(self.outcome.steps)
        return f"{fenced(self.code)}\n{trace}\n{timeless(ending)[:2000]}"


def told(stages: Sequence[StageRun]) -> str:
    return "\n\n".join(f"## Stage {n}\n\n{stage}" for n, stage in enumerate(stages, 1))


@dataclass(frozen=True)
class ModelActor:
    """An `Actor`. If the model had a turn, the outcome's value is the list of its stages."""

    client: Client
    always: bool = True  # or else only when the Brain cannot ground the instruction
    recall: Recall = "all"
    advice: str = ""  # on earlier attempts

    def __call__(
        self,
        executor: Executor,
        robot: Robot,
        instruction: str,
        on_step: OnStep,
        answers: Sequence[str] = (),
        on_progress: OnProgress = lambda _: None,
    ) -> Outcome:
        if is_data(instruction):  # which leaves nothing to be read
            return executor.run_task(robot, instruction, on_step, answers, on_progress)
        before = Outcome(ErrorCode.NONE, "", [])
        if not self.always:
            before = executor.run_task(robot, instruction, on_step, answers, on_progress)
            if answers or not _is_beyond_the_brain(before, before.verdict) or _moved(before.steps):
                return before
            try:
                if asked := self._restate(executor, robot, instruction, before):
                    return replace(before, message=asked[0], candidates=asked[1])
            except Skill2RealError as failure:
                return Outcome(failure.code, failure.message, before.steps)
        steps: list[Step] = list(before.steps)
        stages: list[StageRun] = []

        def note(step: Step) -> None:
            steps.append(step)
            on_step(step)

        def announce() -> None:
            on_progress(Progress([instruction], 0, f"stage {len(stages) + 1} by the model"))

        error, message = ErrorCode.NONE, ""
        verdict: Literal["done", "failed", "unsure"] = "failed"
        try:
            check_instruction(instruction)
            if answers:
                raise invalid("a model asks no questions, so it takes no answers")
            verdict, reason = self._drive(
                executor.memory, robot, instruction, before.message, stages, note, announce
            )
            if verdict == "unsure":
                error, message = ErrorCode.SKILL_FAILED, reason
        except Skill2RealError as failure:
            error, message, reason = failure.code, failure.message, failure.message
        runs = [before, *(stage.outcome for stage in stages)]
        own = executor.program.functions
        functions = sorted({name for run in runs for name in run.functions if name in own})
        sizes = {
            key: box
            for run in reversed(runs)
            for key, box in run.sizes.items()
            if key.rpartition(".")[0] in own
        }
        fates = [fate for run in runs for fate in run.fates]
        outcome = Outcome(error, message, steps, stages, functions, sizes, fates)
        if outcome.verdict == "refused":
            return outcome
        goal = GoalReport(sendable(instruction), "", verdict=verdict, reason=sendable(reason))
        return replace(outcome, goals=[goal], doubt="unsure" if verdict == "unsure" else "")

    def plan(
        self, executor: Executor, robot: Robot, instruction: str, answers: Sequence[str] = ()
    ) -> Plan:
        """The Brain's, since a model writes each stage only when it has seen the last."""
        if is_data(instruction):
            return executor.plan(robot, instruction, answers)
        if self.always:
            why = "a model decides each stage as it goes, so there is no plan"
            return Plan("refused", message=why, error=ErrorCode.INVALID_ARGUMENT)
        plan = executor.plan(robot, instruction, answers)
        if answers or not _is_beyond_the_brain(plan, plan.status):
            return plan
        if asked := self._restate(executor, robot, instruction, plan):
            return replace(plan, message=asked[0], candidates=asked[1])
        return replace(plan, message=f"{plan.message} (A run would leave it to the model.)")

    def _restate(
        self, executor: Executor, robot: Robot, instruction: str, refusal: Outcome | Plan
    ) -> tuple[str, list[str]] | None:
        if not refusal.is_unread:
            return None
        return restate(self.client, executor, robot, instruction, timeless(refusal.message))

    def _drive(
        self,
        memory: Memory,
        robot: Robot,
        instruction: str,
        refusal: str,
        stages: list[StageRun],
        on_step: OnStep,
        announce: Callable[[], None],
    ) -> tuple[Literal["done", "unsure"], str]:
        """Add to `stages` until the model gives a verdict, with its reason. A failure raises."""
        deadline = time.monotonic() + _THINKING
        recalled = recall(memory, instruction, self.recall)
        while True:
            views = cast(Viewer, robot).views()
            facts = {
                "Robot API": api_reference(),
                "Memory": recalled.text,
                "Instruction": instruction,
                "Why the brain's run_task refused it": timeless(refusal),
                "Earlier attempts": self.advice,
                "Stages so far": told(stages),
                "Stages left": str(MAX_STAGES - len(stages)),
                "Now": _situation(robot),
            }
            pictures = [Picture(f"The {name} camera, now:", jpeg) for name, jpeg in views.items()]
            check = partial(_check, recalled.usable)
            prompts = ("executor", "skills")
            reply = self.client.ask(prompts, facts, NextStage, pictures, check, deadline)
            said = sendable(" ".join(reply.reasoning.split())[:300])
            on_step(Step(robot.state().time, "model", DECISION, reply.status, said))
            if reply.status == "done":
                return "done", f"the model says: {said}"
            if reply.status == "unsure":
                return "unsure", f"the model cannot tell: {said}"
            if reply.status == "give_up":
                moved = any(_moved(stage.outcome.steps) for stage in stages)
                code = ErrorCode.SKILL_FAILED if moved else ErrorCode.NOT_UNDERSTOOD
                raise Skill2RealError(code, f"the model gave up: {said}")
            if len(stages) == MAX_STAGES:
                raise Skill2RealError(ErrorCode.SKILL_FAILED, f"not done in {MAX_STAGES} stages")
            announce()
            with _with_stage(recalled.usable, reply.code) as executor:
                outcome = executor.run_skill(robot, STAGE_ENTRY, on_step=on_step)
            stages.append(StageRun(reply.code, replace(outcome, value=str(outcome.value))))
            # A crash is the program's own fault, which the next stage can mend.
            if outcome.error in FATAL and outcome.error != ErrorCode.SKILL_CRASHED:
                raise Skill2RealError(outcome.error, outcome.message)


def model_actor(
    execution: Execution,
    what: Recall,
    models: Models,
    log: CallLog,
    max_tokens: int,
    role: Role = "executor",
) -> ModelActor | None:
    """None if the memory is to run by itself."""
    if what != "all" and execution != "model":
        raise invalid(f"--recall {what} limits what a model reads, so it needs --executor model")
    if execution == "direct" or (execution == "auto" and not is_cast(role, models)):
        return None
    return ModelActor(Client(role, models, log, max_tokens), execution == "model", what)


def _is_beyond_the_brain(ending: Outcome | Plan, verdict: str) -> bool:
    """Which of two things was meant is for the user to say, and no model may guess it."""
    is_for_the_user = verdict == "question" and ending.error == ErrorCode.NOT_UNDERSTOOD
    return ending.is_unread or (ending.error in _UNGROUNDED and not is_for_the_user)


def _with_stage(memory: Memory, code: str) -> Executor:
    """The stage is checked and run as one more entry, of a copy that is then dropped."""
    return Executor(
        memory.with_files({f"brain/{STAGE_ENTRY}.py": code, f"brain/{STAGE_ENTRY}.yaml": _CARD})
    )


def _check(memory: Memory, reply: NextStage) -> None:
    if reply.status == "act":
        with _with_stage(memory, reply.code) as executor:
            if not executor.program.signature(STAGE_ENTRY).startswith(f"{STAGE_ENTRY}()"):
                raise invalid(f"{STAGE_ENTRY} takes no arguments")


def _situation(robot: Robot) -> str:
    state = robot.state()
    things = [f"- {thing.name or 'unknown'}: {summarize(thing.box)}" for thing in robot.objects()]
    hand = f"The tool is at {summarize(state)}, with the jaws {state.jaw_width:.3f} apart."
    return "\n".join([hand, "Recognised, with length x width x height and middle:", *things])


def _moved(steps: Sequence[Step]) -> bool:
    return any(step.call in MOTIONS for step in steps)
