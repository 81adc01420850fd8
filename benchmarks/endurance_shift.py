"""An operator for one twin stack, who keeps it at work and makes it fail."""

import random
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from statistics import median
from typing import Any

import psutil
from endurance_verdicts import KILL, PUSHES, Drops, doings, ending, moves
from std_msgs.msg import String

from skill2real_ros.brain.forms import as_instruction
from skill2real_ros.config import Cell
from skill2real_ros.core.errors import FAULTS, ErrorCode, Skill2RealError
from skill2real_ros.evaluation.runners.over_ros import RemoteWorld
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.nodes.twin.truth import TRUTH, Truth
from skill2real_ros.ros.bringup.stack import Stack
from skill2real_ros.ros.clients import Service
from skill2real_ros.ros.interfaces.operator import Operator
from skill2real_ros.ros.interfaces.skills import SkillsClient
from skill2real_ros.ros.session import Node
from skill2real_ros.srv import GetState, ListSkills, SimFault

CAMERA = "camera"  # stands for any one of them
LEAD = 3.0  # seconds at most, before it looks for a moment
MOMENTS = ({"gripping"}, {"carrying", "moving"}, {"moving"}, set())  # the briefest first
_EACH = 2  # times in a round of trials, in the order in which the task offers them
_LASTS = {"leak": 120.0, "flip": 10.0}  # seconds of physics for which a fault is left unnoticed
_USUALLY_LASTS = 25.0
_DEADLINE = 600.0  # wall seconds
_LATE_REPORT = 4.0  # seconds after which a controller that reports nothing is taken to hang
_SPRINGING = 1.0  # seconds for an arm that was pushed aside to spring back
_REST = 3  # moments
_MOST_ENDINGS = 12  # of tasks before one moment comes


def until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + _DEADLINE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {_DEADLINE:g} s for {what}")
        time.sleep(0.01)


class Witness:
    """Follows the twin's truth."""

    def __init__(self, node: Node) -> None:
        self.latest: deque[Truth] = deque(maxlen=2)
        self.clock = self.moved = self.haste = 0.0  # seconds of physics, over all episodes
        self.doings: list[str] = []
        self.drops = Drops()
        self._dropped: deque[str] = deque()
        node.create_subscription(String, TRUTH, self._on_truth, 100)
        until(lambda: self.doings, TRUTH)

    def let_pass(self, seconds: float, done: Callable[[], object] = bool) -> None:
        due = self.clock + seconds
        until(lambda: self.clock >= due or done(), "the twin's time to pass")

    def is_at_rest(self) -> bool:
        return self.clock - self.moved > 0.1 * _REST - 0.05

    def dropped(self) -> list[str]:
        """Since the last call."""
        self.let_pass(1.0, lambda: not self.drops.is_pending)
        return [self._dropped.popleft() for _ in range(len(self._dropped))]

    def _on_truth(self, message: Any) -> None:
        self.latest.append(now := Truth.model_validate_json(message.data))
        before = self.latest[0]
        if (step := now.moment.time - before.moment.time) > 100:  # another episode
            self.drops = Drops()
        elif step:
            self._dropped += self.drops.see(now.moment)
            self.haste, self.doings = max(self.haste, now.haste), doings(before, now)
            self.moved = self.clock + step if moves(before, now) else self.moved
            self.clock += step


class Shift:
    """A task that a fault has ended is taken up again, so a scene serves many trials."""

    def __init__(
        self, stack: Stack, node: Node, cell: Cell, scene: str, states: Callable[[], int], seed: str
    ) -> None:
        self._stack, self._cell, self._scene, self._states = stack, cell, scene, states
        self._random, self._began = random.Random(seed), time.monotonic()
        self._world, self._operator = RemoteWorld(node), Operator(node)
        self._skills, self._injector = SkillsClient(node), Service(node, SimFault, "sim/fault")
        self._probes = {
            "robot/get_state": Service(node, GetState, "robot/get_state"),
            "skills/list": Service(node, ListSkills, "skills/list"),
        }
        self._witness, self._thread = Witness(node), ThreadPoolExecutor(1)
        self._task: Future[Outcome] | None = None
        self._rest_of_it = ""  # the goals that the last task left
        self._false_claim = False  # since the last trial
        self._moments: list[set[str]] = []  # left in this round
        self._samples: list[dict[str, float]] = []
        self._tasks = Counter[str]()  # by how they ended with no fault in force
        self._troubles = Counter[str]()  # the messages of those that were not done
        self._injector.greet()

    @property
    def minutes(self) -> float:
        return (time.monotonic() - self._began) / 60

    def kinds(self, kills: bool) -> list[tuple[str, str]]:
        """Every fault that the twin says it has, and the death of each other node."""
        kinds = [
            (CAMERA if target in self._cell.cameras else target, fault)
            for target, faults in self._witness.latest[-1].faults.items()
            for fault in faults
        ]
        nodes = [name for name in self._stack.processes if name != "twin_driver"] * kills
        return [*dict.fromkeys(kinds), *((name, KILL) for name in nodes)]

    def work(self, done: Callable[[], object], needs_tasks: bool = True) -> None:
        """Tasks, one after another. If `done` needs them to bring it about, only so many."""
        endings = 0
        while not (self._task and not self._task.done() and done()):
            if self._task and self._task.done():
                outcome = self._finish()
                self._tasks[outcome.error.label if outcome.error else "done"] += 1
                if outcome.error:
                    self._troubles[f"{outcome.error.label}: {outcome.message[:160]}"] += 1
                    print(f"  with no fault, {outcome.error.label}: {outcome.message}", flush=True)
                endings = endings + 1 if outcome.error or needs_tasks else 0
                if endings > _MOST_ENDINGS:
                    raise RuntimeError(
                        f"{endings} tasks ended first, the last with {outcome.message!r}"
                    )
            task = self._task = self._task or self._begin()
            until(lambda: task.done() or done(), "a task to end")  # noqa: B023

    def trial(self, kind: str, fault: str) -> dict[str, Any]:
        witness, draw = self._witness, self._random
        target = draw.choice(list(self._cell.cameras)) if kind == CAMERA else kind
        amount = self._amount(target, fault)
        self._await_a_moment()
        time.sleep(draw.uniform(0, 0.1))
        task, began, doing, witness.haste = self._task, witness.clock, witness.doings, 0.0
        assert task
        self._inject(target, fault, amount)
        dropped_before = witness.dropped()
        witness.let_pass(_LASTS.get(fault, _USUALLY_LASTS), task.done)
        outcome = self._finish() if task.done() else Outcome(ErrorCode.NONE, "", [])
        if self._task or fault == "push":
            self._mend(target, fault)
            witness.let_pass(_SPRINGING * (fault == "push"))
        at_rest = not self._task and self._stays_at_rest(lambda: self._mend(target, fault))
        error = outcome.error.label if outcome.error else ""
        false_claim, self._false_claim = self._false_claim, False
        return {
            "kind": kind,
            "target": target,
            "fault": fault,
            "amount": round(amount, 3),
            "while": doing,
            "ending": ending(fault, error),
            "error": error,
            "message": outcome.message[:200],
            "at_rest": at_rest,
            "seconds_to_rest": round(max(0.0, witness.moved - began), 1),
            "haste": round(witness.haste, 2),
            "dropped": witness.dropped(),
            "dropped_before": dropped_before,  # since the trial before, as its task was taken up
            "false_claim": false_claim,
        }

    def record(self) -> dict[str, Any]:
        return {
            "minutes": self.minutes,
            "tasks": self._tasks,
            "troubles": self._troubles,
            "watchdog": self._cell.watchdog.model_dump(),
            "samples": self._samples,
        }

    def close(self) -> None:
        with suppress(Skill2RealError):
            self._operator.stop()
        self._thread.shutdown(wait=False)

    def _await_a_moment(self) -> None:
        witness, draw, offered = self._witness, self._random, list[set[str]]()
        self._moments = self._moments or [own for own in MOMENTS for _ in range(_EACH)]

        def has_come() -> bool:
            offered[:] = [own for own in self._moments if own <= set(witness.doings)]
            return witness.clock >= due and bool(offered)

        self.work(lambda: True)
        due = witness.clock + draw.uniform(0.3, LEAD)
        self.work(has_come)
        self._moments.remove(offered[0])
        if "gripping" not in offered[0]:  # which is soon over
            due = witness.clock + draw.uniform(0, 0.5)
            self.work(lambda: witness.clock >= due)

    def _amount(self, target: str, fault: str) -> float:
        """Beyond what the cell allows, since less is no fault."""
        cell, draw = self._cell, self._random
        ages = [wire.max_age for wire in cell.signals.values()] if "signals" in target else []
        limit = cell.watchdog.cameras if target in cell.cameras else cell.watchdog.sensors
        limit = _LATE_REPORT if target.endswith("arm") else max(ages, default=limit)
        return {
            "delay": min(10.0, limit * draw.uniform(1.2, 2)),
            "slow": draw.uniform(0.01, 0.08),
            **dict.fromkeys(PUSHES, cell.max_force * draw.uniform(1.2, 2)),
            "drift": draw.choice((-1, 1)) * draw.uniform(3, 30),
            "leak": draw.uniform(0.45, 0.7),  # the switch goes off, and a light part still hangs
        }.get(fault, 0.0)

    def _inject(self, target: str, fault: str, amount: float) -> None:
        if fault == KILL:
            self._stack.processes[target].kill()
            self._stack.processes[target].wait(10)
        else:
            self._injector.call(SimFault.Request(target=target, fault=fault, amount=amount))

    def _mend(self, target: str, fault: str) -> None:
        def answers() -> bool:  # a dead node's names linger
            with suppress(Skill2RealError):
                return all(probe.ask(probe.request(), 0.5) for probe in self._probes.values())
            return False

        if fault != KILL:
            self._injector.call(SimFault.Request())
            return
        self._stack.start(target)
        until(answers, f"{target} to start again")

    def _stays_at_rest(self, mend: Callable[[], None]) -> bool:
        """Within a second of its error, and also once a paused controller could go on."""
        witness = self._witness
        witness.let_pass(0.1)
        witness.let_pass(1.0, witness.is_at_rest)
        is_at_rest, moved = witness.is_at_rest(), witness.moved
        mend()
        witness.let_pass(0.1 * _REST)
        return is_at_rest and witness.moved == moved

    def _begin(self) -> Future[Outcome]:
        self._stack.raise_if_ended()
        instruction = self._rest_of_it or self._world.reset(self._scene, self._states())
        self._rest_of_it = instruction
        self._operator.resume(60)
        sample, sent, first = self._sample(), time.monotonic(), threading.Lock()

        def on_step(_step: object) -> None:
            if first.acquire(blocking=False):
                self._samples.append(sample | {"first step ms": 1000 * (time.monotonic() - sent)})

        def run() -> Outcome:
            try:
                return self._skills.run_task(instruction, on_step)
            except Skill2RealError as error:  # the executor has died
                return Outcome(error.code, error.message, [])

        return self._thread.submit(run)

    def _finish(self) -> Outcome:
        assert self._task
        outcome, self._task = self._task.result(), None
        if outcome.verdict == "done":
            self._witness.let_pass(0.2)
            self._false_claim |= not all(self._witness.latest[-1].moment.met)
        if outcome.error not in (*FAULTS, ErrorCode.STOPPED):
            self._rest_of_it = ""
        elif outcome.remaining:
            self._rest_of_it = as_instruction(outcome.remaining)
        return outcome

    def _sample(self) -> dict[str, float]:
        """Between tasks. A node's figures include those of its children."""
        sample = {"minutes": self.minutes}
        for name, process in self._stack.processes.items():
            own, totals = psutil.Process(process.pid), Counter[str]()
            for member in [own, *own.children(recursive=True)]:
                with suppress(psutil.Error):
                    totals.update(processes=1, megabytes=member.memory_info().rss // 10**6)
                    totals.update(threads=member.num_threads(), files=member.num_fds())
            sample |= {f"{name} {key}": value for key, value in totals.items()}
        for name, probe in self._probes.items():
            probe.greet()
            sample[f"{name} ms"] = median(_milliseconds(probe) for _ in range(3))
        return sample


def _milliseconds(service: Service) -> float:
    began = time.monotonic()
    service.insist(service.request())
    return 1000 * (time.monotonic() - began)
