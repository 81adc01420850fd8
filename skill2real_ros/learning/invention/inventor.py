"""The part of the search Proposer that writes a skill for a fixture that no operator works."""

import re
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import takewhile

from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.names import plain
from skill2real_ros.learning.invention.fitting import find_program
from skill2real_ros.learning.invention.program import Program, touches_in
from skill2real_ros.learning.invention.progress import works_only_fixtures
from skill2real_ros.learning.invention.rehearsal import Rehearsal, Tally
from skill2real_ros.learning.invention.sighting import sight_of
from skill2real_ros.learning.invention.writing import name_for, written
from skill2real_ros.learning.roles import Context, Proposal, Trial, Trials
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.memory import Memory
from skill2real_ros.suites.registry import load_task

_PLACEMENTS = 5
_TRIES = 2  # at one task, each in other placements
_TELL_EVERY = 100  # rehearsals


class Inventor:
    def __init__(self, context: Context) -> None:
        self._context, self._plan = context, context.plan
        self._hopeless: set[str] = set()

    def propose(
        self, memory: Memory, layer: Layer, results: Sequence[Trial], trials: Trials
    ) -> Proposal | None:
        """For the first task of joints that has never worked, and has no skill of its own."""
        this_run = list(takewhile(lambda record: record.event != "fork", reversed(memory.records)))
        working = {trial.episode.scene for trial in results if trial.good}
        for trial in results:
            scene, name = trial.episode.scene, name_for(trial.instruction, memory)
            tries = sum(record.summary.startswith(f"write {name},") for record in this_run)
            is_open = f"{name}_goal" not in memory.entries and tries < _TRIES
            if is_open and scene not in working | self._hopeless and self._suits(scene):
                if proposal := self._invent(memory, layer, trial, tries, trials):
                    return proposal
                self._hopeless.add(scene)
        return None

    def _suits(self, scene: str) -> bool:
        return self._context.cells is not None and works_only_fixtures(load_task(scene))

    def _seeds(self, memory: Memory) -> list[Program]:
        """Programs to try before any is explored: those of the skills that were written earlier."""
        return [own for entry in memory.entries.values() if (own := [*touches_in(entry.code)])]

    def _invent(
        self, memory: Memory, layer: Layer, trial: Trial, tries: int, trials: Trials
    ) -> Proposal | None:
        tell, words = self._context.tell, trial.instruction

        def on_trial() -> None:
            raise_if_cancelled()
            trials.afford(0)
            if tally.trials % _TELL_EVERY == _TELL_EVERY - 1:
                tell(f"{tally.trials + 1} of at most {self._plan.rehearsals} rehearsals")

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
                program = find_program(rehearsals, links, seeds, self._plan.rehearsals)
            except Skill2RealError as error:
                if error.code != ErrorCode.NOT_FITTED:
                    raise
                tell(f"it cannot: {error.message}")
                return None
            if not program:
                tell(f"found no way to '{words}' in {tally.trials} rehearsals")
                return None
            found_in, sight = tally.trials, sight_of(program, rehearsals)
        if not sight.ranges:
            tell("the cameras cannot tell whether it has worked, so the robot will say `unsure`")
        knowledge: Layer = "brain" if self._plan.brain_rounds else layer
        return Proposal(
            author="search",
            summary=f"write {name_for(words, memory)}, found in {found_in} rehearsals",
            diagnosis=f"no operator reaches the goal: {trial.diagnosis or 'failed'}",
            files=written(memory, (layer, knowledge), words, program, sight),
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
        drawn = (sampler.training(scene, tries * _PLACEMENTS + n) for n in range(100))
        alike = [e for e in drawn if task.instruction_in(e.state, e.placement) == trial.instruction]
        made = (
            Rehearsal(cell, e.under(plan.randomization, "training"), plan.verifier != "none", tally)
            for e in alike[:_PLACEMENTS]
        )
        return [own for each in made if (own := stack.enter_context(closing(each))).at_first]
