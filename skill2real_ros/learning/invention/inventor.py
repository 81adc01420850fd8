"""The part of the search Proposer that writes a skill for a fixture that no operator works."""

import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from itertools import takewhile
from statistics import fmean

from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.names import plain
from skill2real_ros.learning.invention.fitting import find_program
from skill2real_ros.learning.invention.program import Program, rounded, touches_in
from skill2real_ros.learning.invention.progress import spread_out, works_only_fixtures
from skill2real_ros.learning.invention.rehearsal import Rehearsal, Tally
from skill2real_ros.learning.invention.sighting import sight_of
from skill2real_ros.learning.invention.writing import name_for, written
from skill2real_ros.learning.roles import Context, Proposal, Trial, Trials
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.ledger import Record
from skill2real_ros.memory.memory import Memory
from skill2real_ros.suites.registry import load_task

_PLACEMENTS, _DRAWN = 7, 60
_WRITE = "write "  # how its summaries begin
_TRIES = 2  # at one task, each in other placements
_VALIDATION = 16  # episodes, of a skill that wins each pair
_BUDGED = 0.08  # progress
_TELL_EVERY, _TICK_EVERY = 50, 5  # rehearsals
# Of a budget of time, in runs of the whole program: for one that is being played in the other
# placements, for the check and for the validation.
_KEPT_BACK = 28


def is_finished(memory: Memory, scenes: Sequence[str]) -> bool:
    """Whether this run has written a skill for each task, and that won all its validation."""
    admitted = (r for r in _this_run(memory) if r.event == "admit" and r.summary.startswith(_WRITE))
    flawless = (r for r in admitted if all(pair.candidate for pair in r.validation))
    return {pair.scene for record in flawless for pair in record.validation} >= set(scenes)


def episodes_foreseen(plan: Plan) -> int:
    """Of a run that only writes skills and then is finished. It is 0 for any other."""
    is_such = plan.proposer == "search" and plan.governor == "paired"
    if is_such and all(works_only_fixtures(load_task(scene)) for scene in plan.scenes):
        return len(plan.scenes) * (plan.rollouts + _VALIDATION) + 1
    return 0


class Inventor:
    def __init__(self, context: Context) -> None:
        self._context, self._plan = context, context.plan
        self.hopeless: set[str] = set()  # tasks
        self._shown = _shown(context.plan.demonstration)

    def propose(
        self, memory: Memory, layer: Layer, results: Sequence[Trial], trials: Trials
    ) -> Proposal | None:
        """For the first task of joints that has never worked, and has no skill of its own."""
        working = {trial.episode.scene for trial in results if trial.good}
        for trial in results:
            scene = trial.episode.scene
            if scene in working | self.hopeless or not self._context.cells:
                continue
            if not works_only_fixtures(task := load_task(scene)):
                continue
            name = name_for(trial.instruction, memory, task.workcell.job.fixtures)
            tries = sum(r.summary.startswith(f"{_WRITE}{name},") for r in _this_run(memory))
            if f"{name}_goal" not in memory.entries and tries < _TRIES:
                if proposal := self._invent(memory, layer, name, trial, tries, trials):
                    return proposal
                self.hopeless.add(scene)
        return None

    def _seeds(self, memory: Memory) -> list[Program]:
        """Programs to try before any is explored: what was shown, and what was written earlier."""
        codes = [entry.code for entry in memory.entries.values()]
        return [own for own in [self._shown, *([*touches_in(code)] for code in codes)] if own]

    def _invent(
        self, memory: Memory, layer: Layer, name: str, trial: Trial, tries: int, trials: Trials
    ) -> Proposal | None:
        tell, words = self._context.tell, trial.instruction

        def on_trial() -> None:
            raise_if_cancelled()
            trials.afford(0)
            if tally.trials % _TELL_EVERY == _TELL_EVERY - 1:
                tell(f"{tally.trials + 1} of at most {self._plan.rehearsals} rehearsals")
            elif tally.trials % _TICK_EVERY == 0:
                tell("")

        def is_late() -> bool:
            return trials.seconds_left < _KEPT_BACK * fmean(tally.whole)

        if "run_task" in memory.entries and not _has_a_planner(memory):
            tell(f"a skill to '{words}' would never run: this `run_task` does not call `carry_out`")
            return None
        tally = Tally(on_trial=on_trial)
        tell(f"no skill can '{words}', so it seeks one by touch")
        with ExitStack() as stack:
            rehearsals = self._rehearsals(trial, tries, tally, stack)
            if not rehearsals:
                tell(
                    "no fixture with a loose link is seen: run `teach --job`, and check the cameras"
                )
                return None
            seen = list(rehearsals[0].at_first)
            links = [
                k for k in seen if re.search(rf"\b{re.escape(plain(k[0]))}", plain(words))
            ] or seen
            seeds = [s for s in self._seeds(memory) if all((t.fixture, t.link) in seen for t in s)]
            try:
                program = find_program(rehearsals, links, seeds, self._plan.rehearsals, is_late)
            except Skill2RealError as error:
                if error.code != ErrorCode.NOT_FITTED:
                    raise
                tell(f"it cannot: {error.message}")
                return None
            if not program:
                tell(f"found no way to '{words}' in {tally.trials} rehearsals: {_why(tally)}")
                return None
            found_in, sight = tally.trials, sight_of(program, rehearsals)
        if not sight.ranges:
            tell("the cameras cannot tell whether it has worked, so the robot will say `unsure`")
        knowledge: Layer = "brain" if self._plan.brain_rounds else layer
        return Proposal(
            author="search",
            summary=f"{_WRITE}{name}, found in {found_in} rehearsals",
            diagnosis=f"no operator reaches the goal: {trial.diagnosis or 'failed'}",
            files=written(memory, (layer, knowledge), name, words, program, sight),
            scenes=[trial.episode.scene],
            is_ability=True,
        )

    def _rehearsals(
        self, trial: Trial, tries: int, tally: Tally, stack: ExitStack
    ) -> list[Rehearsal]:
        """In training placements that have the same instruction, and in which a link is seen."""
        assert self._context.cells
        scene, plan = trial.episode.scene, self._plan
        cell, task, sampler = self._context.cells(scene), load_task(scene), Sampler(plan.seed)
        drawn = (sampler.training(scene, tries * _DRAWN + n) for n in range(_DRAWN))
        alike = [e for e in drawn if task.instruction_in(e.state, e.placement) == trial.instruction]
        made: list[Rehearsal] = []
        for episode in spread_out(task, alike or [trial.episode], _PLACEMENTS):
            own, beside = episode.under(plan.randomization, "training"), next(iter(made), None)
            made.append(Rehearsal(cell, own, plan.verifier != "none", tally, beside))
            stack.callback(made[-1].close)
        seen = [own for own in made if own.at_first]
        if 0 < len(seen) < len(made):
            unseen = f"{len(made) - len(seen)} of {len(made)} placements"
            self._context.tell(f"no loose link is seen in {unseen}, so those are not rehearsed")
        return seen


def _this_run(memory: Memory) -> list[Record]:
    return list(takewhile(lambda record: record.event != "fork", reversed(memory.records)))


def _has_a_planner(memory: Memory) -> bool:
    return any(re.search(r"\bcarry_out\b", entry.code) for entry in memory.entries.values())


def _shown(texts: Sequence[str]) -> Program:
    with suppress(SyntaxError, AttributeError, TypeError, ValueError):
        program = [rounded(touch) for text in texts for touch in touches_in(text)]
        if len(program) == len(texts) and all(touch.moves for touch in program):
            return program
    raise invalid("each line of `demonstration` is one Touch(...), as --demonstration writes them")


def _why(tally: Tally) -> str:
    if not tally.trials:
        return "the hand fits on no loose link, within the arm's reach and the workspace"
    if tally.successes:
        why = "it reached the goal, but could not let go of it there or repeat that elsewhere"
    elif tally.progress > _BUDGED:
        why = f"its best progress was {min(tally.progress, 0.99):.0%}"
    else:
        why = "nothing that it touched made progress"
    for mishap, count in tally.mishaps.most_common(1):
        why += f", and {count} ended in '{mishap}'"
    return why
