"""A sandboxed run in which the host's machinery may call back the memory's knowledge.

`carry_out` suspends the sandbox. The host resumes it with one call after another, and the sandbox
suspends again with each reply.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NoReturn

from pydantic_monty import FunctionSnapshot, MontyComplete, MontyError

from skill2real_ros.brain.account import conclusion
from skill2real_ros.brain.agenda import Question
from skill2real_ros.brain.callbacks import Path, rebound
from skill2real_ros.brain.knowledge import Knowledge
from skill2real_ros.brain.orders.production import Production
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Thing
from skill2real_ros.core.checks import sendable
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.types import Vec3
from skill2real_ros.core.verdicts import GoalReport, Plan, Progress
from skill2real_ros.executor.bridge import to_sandbox
from skill2real_ros.executor.host import FATAL, Host
from skill2real_ros.executor.signatures import fits, is_finite
from skill2real_ros.executor.trace import Fate, Outcome

_log = logging.getLogger(__name__)
_MOST_TASKS = 100


@dataclass
class Errand:
    answers: Sequence[str] = ()
    on_progress: Callable[[Progress], None] = lambda _: None
    plan_only: bool = False
    orders: Sequence[GoalReport] = ()  # that were given in place of words
    plan: Plan | None = None  # once it is made


class Dialogue:
    def __init__(self, host: Host, errand: Errand) -> None:
        self._host, self._errand = host, errand
        self._snapshot: Any = None
        self._sent: dict[int, dict[str, Any]] = {}  # each thing, as the sandbox has it
        self._tasks: list[Production] = []
        self._objection: Skill2RealError | None = None  # of the latest `carry_out`
        self._objected_at = 0  # motions until then

    def finish(self, snapshot: Any) -> Any:
        """Runs to the end, and returns what the entry did."""
        self._advance(snapshot)
        while not isinstance(self._snapshot, MontyComplete):
            result: dict[str, Any]
            try:
                self._carry_out(*self._host.take(self._snapshot.args))
                result = {"return_value": self._synced(None)}
            except Skill2RealError as error:
                if self._host.fatal or error.code in FATAL:
                    raise
                self._objection, self._objected_at = error, self._host.motions
                result = {"exception": self._host.shown(error.code, error.message)}
            except MontyError:
                raise
            except Exception as error:  # the task must still end with what it has done so far
                _log.exception("the Brain's machinery failed")
                why = f"the Brain's machinery raised {error!r}"
                raise Skill2RealError(ErrorCode.INTERNAL, why[:2000]) from error
            self._advance(self._turn(self._snapshot.resume, result))
        return self._snapshot.output

    def serve_world(self, call: str, *arguments: Any) -> Any:
        world = self._host.world
        result: object = None
        try:
            match call, arguments:
                case "known_things", _:
                    result = world.known
                case "goals_left", _:
                    monitor = self._tasks[-1].monitor if self._tasks else None
                    result = monitor.goals_left if monitor else []
                case "take_stock", _:
                    world.look()
                case "expect_at", [Thing() as thing, Vec3() as point] if is_finite(point):
                    world.expect(thing, point)
                case _:
                    _crash("expect_at takes a known thing and a point")
        except Skill2RealError as error:
            self._host.refuse(error.code, error.message)
        return self._synced(result)

    def with_verdicts(self, outcome: Outcome) -> Outcome:
        in_hand = self._close(outcome.error)
        goals = [_sendable(report) for task in self._tasks for report in task.reports()]
        fates = [*outcome.fates, *(Fate(*fate) for task in self._tasks for fate in task.fates())]
        tasks = [] if self._errand.plan_only else self._tasks[-1:]
        remaining = [_sendable(order) for task in tasks for order in task.remaining()]
        outcome = replace(outcome, goals=goals, fates=fates, in_hand=in_hand, remaining=remaining)
        if outcome.error == ErrorCode.NONE and not self._errand.plan_only:
            if amiss := conclusion(goals):  # which the memory may have swallowed
                outcome = replace(outcome, error=amiss.code, message=amiss.message[:2000])
            elif self._objection and not self._has_gone_on():
                outcome = replace(
                    outcome, error=self._objection.code, message=sendable(self._objection.message)
                )
            elif self._tasks:
                outcome = replace(outcome, message=sendable(self._tasks[-1].note), remaining=[])
        objection = self._objection
        if not objection or objection.code != outcome.error:
            return outcome
        if isinstance(objection, Question):
            candidates = list(map(sendable, objection.candidates))
            return replace(
                outcome, doubt="question", candidates=candidates, is_unread=objection.is_unread
            )
        if not goals:
            return replace(outcome, doubt="refused")
        return replace(outcome, doubt="" if any(g.verdict == "failed" for g in goals) else "unsure")

    def _close(self, error: ErrorCode) -> list[str]:
        """The names of what is held. If the robot cannot be asked, as they were last known."""
        if not self._tasks or self._errand.plan_only:
            return []
        full = None
        with suppress(Skill2RealError):
            full = None if error == ErrorCode.UNAVAILABLE else self._host.hands_full()
        has_gripped = self._host.has_gripped
        names = self._tasks[-1].close(has_gripped if full is None else full > 0, has_gripped)
        return list(map(sendable, names)) or [""] * bool(full)

    def _has_gone_on(self) -> bool:
        """A memory may catch a question and do the task in its own way, but not do nothing."""
        return self._host.motions > self._objected_at

    def _carry_out(self, instruction: Any, known: Any) -> None:
        if not isinstance(instruction, str) or not fits(known, list[Knowledge]):
            _crash("carry_out takes an instruction, and entries that return Knowledge")
        if len(self._tasks) >= _MOST_TASKS:
            _crash(f"called carry_out over {_MOST_TASKS} times")
        world, errand = self._host.world, self._errand
        bound = rebound(known, lambda path, _, returns: partial(self._call, path, returns))
        repertoire = Repertoire(bound, world.robot.arms())
        orders, new_world = errand.orders or [GoalReport(instruction)], self._host.new_world
        task = Production(orders, world, repertoire, new_world, errand.answers, self._begin_step)
        self._tasks.append(task)
        self._objection = None
        if errand.plan_only:
            errand.plan = task.plan()
            raise Skill2RealError(ErrorCode.PLAN_ONLY, "it was only asked for a plan")
        task.run()

    def _call(self, path: Path, returns: Any, *arguments: Any) -> Any:
        call = self._synced([path, list(arguments)])
        self._advance(self._turn(self._snapshot.resume, {"return_value": call}))
        if getattr(self._snapshot, "function_name", "") != "_reply":
            self._host.end_run("knowledge may not call carry_out")
        value, raised = self._host.take(self._snapshot.args)
        if raised is not None:
            for shown in reversed(self._host.errors):
                if raised == str(shown):
                    raise shown
            self._host.end_run(f"RuntimeError: {raised}")
        if not fits(value, returns):
            self._host.end_run(f"the {path[-1]} of some {path[1]} cannot return this value")
        return value

    def _advance(self, snapshot: Any) -> None:
        while not isinstance(snapshot, MontyComplete) and not (
            isinstance(snapshot, FunctionSnapshot)
            and snapshot.function_name in ("_begin", "_reply")
        ):
            snapshot = self._turn(snapshot.resume_auto)
        self._snapshot = snapshot

    def _turn(self, resume: Callable[..., Any], *arguments: Any) -> Any:
        if excess := self._host.allowance.excess():
            self._host.end_run(excess)
        with self._host.allowance.round_trip():
            return resume(*arguments)

    def _begin_step(self, progress: Progress) -> None:
        self._host.renew()
        self._errand.on_progress(progress)

    def _synced(self, value: Any) -> list[Any]:
        """With the things that have changed."""
        changed = [t for t in self._host.world.things if self._sent.get(t.id) != vars(t)]
        self._sent |= {thing.id: dict(vars(thing)) for thing in changed}
        return [[to_sandbox(vars(thing)) for thing in changed], to_sandbox(value)]


def _sendable(goal: GoalReport) -> GoalReport:
    return replace(goal, **{k: sendable(v) for k, v in vars(goal).items() if isinstance(v, str)})  # type: ignore[arg-type]


def _crash(why: str) -> NoReturn:
    raise Skill2RealError(ErrorCode.SKILL_CRASHED, why)
