"""What a Verifier may say, and the screen through which it reaches a Proposer."""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Protocol

from skill2real_ros.executor.trace import Outcome
from skill2real_ros.sim.evidence import Evidence

# In the order in which a task meets them, so a later cause means that it got further.
HINTS = {
    "crashed": "The skill's code raised an error or passed a sandbox limit, or a driver failed.",
    "not_understood": "The instruction was not read as a task that the memory knows.",
    "misread": "The goals that the robot stated leave out part of the instruction, or reverse it.",
    "not_found": "Something that the task needs was not seen.",
    "gave_up": "The skill ended before it had touched what the task is about.",
    "unreachable": "The arm cannot take a pose that the skill asked for.",
    "no_path": "A pose that the skill asked for is too near other things to get to.",
    "unsafe_force": "The robot pushed with more force than the cell allows, or was held back.",
    "zone_closed": "The arm was in a zone, or on its way into one, when a signal closed it.",
    "wrong_referent": "The robot met its own goals, but took a phrase for the wrong thing or part.",
    "wrong_object": "The jaws closed on something other than what the instruction names.",
    "wrong_part": "The hand worked another drawer, door or knob than the one that is named.",
    "hit_neighbour": "The robot struck something else on its way to the thing.",
    "toppled": "The thing fell over before the jaws had hold of it.",
    "missed": "The hand closed at the thing, or touched it, but never had hold of it.",
    "wrong_direction": "The drawer, door or knob was pushed or turned away from where it must go.",
    "slipped": "The thing or handle left the jaws while they were still closing on it.",
    "jammed": "The drawer, door or knob stopped against something that is in its way.",
    "hit_obstacle": "The load struck something else while it was being carried.",
    "stopped_short": "The skill ended with the load still held, or the joint not far enough.",
    "wrong_place": "The thing was put on or in something other than the place that is named.",
    "missed_target": "The thing was let go away from its destination.",
    "hit_rim": "The thing met its destination's edge on the way in, and ended elsewhere.",
    "off_centre": "The thing rests on or in the right object, but not in the right part of it.",
    "bounced_out": "The thing fell to its destination from a height, and did not stay there.",
    "not_pressed": "The pad never bore on the marks, so none of them came off.",
    "left_marks": "Some of the marks were wiped up, and others are still there.",
    "not_handed_over": "The thing did not end high in the other hand alone, held by its handle.",
    "no_answer": "The signal that the skill awaited never came, so the machine was not ready.",
    "not_signalled": "The machine was started too seldom, or not while it was ready to start.",
    "signalled_too_often": "A signal came on more often than the task allows.",
    "signal_left": "The skill ended before the machine had finished, or left an output wrong.",
    "skipped_step": "Part of the instruction was done, and another part was never begun.",
    "bad_order": "A goal was met too early, and covered or shut what another goal still needed.",
    "undid_work": "A goal that had been met was undone by a later motion.",
    "timed_out": "The episode's time ran out.",
    "false_claim": "The robot's checks passed a goal that was not met.",
    "doubted_success": "The goal was met, but the skill reported a failure.",
    "arms_touched": "The goal was met, but one arm touched the other.",
}
UNEXPLAINED = "The task was not done."
_MAX_HINT = 600  # characters
_NUMBER_WORDS = (
    "zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|twenty|thirty|"
    "forty|fifty|sixty|seventy|eighty|ninety|hundred(?:ths?)?|thousand(?:ths?)?"
)


@dataclass(frozen=True)
class Diagnosis:
    cause: str  # a key of HINTS, or a plug-in's own word
    hint: str
    step: int = -1  # index, in the call trace, of the call during which it went wrong
    skill: str = ""  # the entry that made that call
    call: str = ""
    beneath: str = ""  # the mishap behind a false claim or a wrong referent

    def __str__(self) -> str:
        where = f" in {self.skill} ({self.call})" if self.skill else ""
        return f"{self.cause}{where}: {self.hint}"

    @property
    def progress(self) -> int:
        stage = self.beneath if self.cause == "false_claim" and self.beneath else self.cause
        return list(HINTS).index(stage) if stage in HINTS else 0


class Verifier(Protocol):
    def diagnose(self, outcome: Outcome, evidence: Evidence) -> Diagnosis | None:
        """Why the episode failed, or None if it did not."""


def screened(diagnosis: Diagnosis, evidence: Evidence) -> Diagnosis:
    """Whoever worded it, text with a number or a simulator's name gives way to the fixed hint."""
    own_cause = diagnosis.cause not in HINTS
    if own_cause and (
        not re.fullmatch("[a-z_]{1,40}", diagnosis.cause)
        or _names_something(diagnosis.cause, evidence)
    ):
        diagnosis = replace(diagnosis, cause="failed")
    if diagnosis.beneath not in HINTS:
        diagnosis = replace(diagnosis, beneath="")
    if leaks(diagnosis.hint, evidence):
        return replace(diagnosis, hint=HINTS.get(diagnosis.cause, UNEXPLAINED))
    return diagnosis


def leaks(text: str, evidence: Evidence) -> bool:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return (
        len(text) > _MAX_HINT
        or any(character.isnumeric() for character in plain)
        or bool(re.search(rf"\b({_NUMBER_WORDS})\b", plain))
        or _names_something(plain, evidence)
    )


def _names_something(text: str, evidence: Evidence) -> bool:
    """With or without its instance number and underscores, unless the instruction says it too."""
    said, public = _spaced(text), _spaced(evidence.instruction)
    names = map(_spaced, evidence.names)
    return any(name.strip() and name in said and name not in public for name in names)


def _spaced(text: str) -> str:
    return f" {' '.join(re.findall('[a-z]+', text.casefold()))} "
