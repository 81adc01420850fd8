"""The Verifier tells a misreading from a wrong referent, a bad order and a false claim."""

from dataclasses import replace

import pytest

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.verdicts import GoalReport
from skill2real_ros.evaluation.causes import diagnose
from skill2real_ros.evaluation.diagnosis import screened
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.sim.evidence import HAND, WORLD, BodyState, Evidence, Goal, Moment

BOWL, MUG, DRAWER = "bowl_1", "mug_1", "cabinet_1/top"
PUT = Goal(predicate="in", subject=BOWL, target=DRAWER, holds=False, place=(0.5, 0.5, 0.0))
SHUT = Goal(predicate="close", subject=DRAWER, sense=1, holds=False)
SAID_PUT = GoalReport("the bowl in the cabinet", "in", "bowl", "cabinet", "top", "done")
SAID_SHUT = GoalReport("the cabinet shut", "shut", "", "cabinet", "top", "done")


def episode(goals, *grips):
    """The hand holds each body in turn, and a goal that holds is met once its subject was held."""
    moments = []
    for time, held in enumerate(["", *grips, ""]):
        bodies = {
            name: BodyState(
                position=(0, 0, 0),
                tilt=0,
                gripped=name == held,
                touching=[HAND if name == held else WORLD],
            )
            for name in (BOWL, MUG, DRAWER)
        }
        met = [goal.holds and goal.subject in grips[:time] for goal in goals]
        moments.append(Moment(time=time, jaw_command=0.0, bodies=bodies, met=met))
    nothing = dict.fromkeys(("seconds", "peak_force", "peak_time"), 0)
    names = {"movable": [BOWL, MUG], "names": [BOWL, MUG, DRAWER]}
    return Evidence(
        instruction="do it", success=False, goals=goals, moments=moments, **names, **nothing
    )


def met(goal):
    return goal.model_copy(update={"holds": True})


def said(*goals):
    is_done = all(goal.verdict == "done" for goal in goals)
    doubt = "unsure" if any(goal.verdict == "unsure" for goal in goals) else ""
    error = ErrorCode.NONE if is_done else ErrorCode.SKILL_FAILED
    return Outcome(error, "", [], goals=list(goals), doubt=doubt)


FAILED, UNSURE = (replace(SAID_PUT, verdict=verdict) for verdict in ("failed", "unsure"))
QUESTION = Outcome(ErrorCode.NOT_UNDERSTOOD, "Which?", [], doubt="question")


@pytest.mark.parametrize(
    ("outcome", "evidence", "cause", "beneath"),
    [
        (said(SAID_PUT), episode([met(PUT), SHUT], BOWL), "misread", ""),
        (said(replace(SAID_SHUT, relation="open")), episode([SHUT]), "misread", ""),
        (said(SAID_SHUT), episode([PUT], DRAWER), "misread", ""),
        (said(SAID_PUT), episode([PUT], MUG), "wrong_referent", "wrong_object"),
        (said(FAILED), episode([PUT], MUG), "wrong_object", ""),
        (said(SAID_SHUT, FAILED), episode([PUT, met(SHUT)], DRAWER, BOWL), "bad_order", ""),
        (said(FAILED, SAID_SHUT), episode([PUT, met(SHUT)], BOWL, MUG, DRAWER), "hit_obstacle", ""),
        (said(SAID_PUT), episode([PUT], BOWL), "false_claim", "hit_obstacle"),
        (said(SAID_PUT), episode([PUT]), "false_claim", ""),
        (said(UNSURE), episode([PUT], BOWL), "hit_obstacle", ""),
        (said(UNSURE), episode([met(PUT)], BOWL), "doubted_success", ""),
        (QUESTION, episode([PUT]), "not_understood", ""),
        (said(), episode([PUT], BOWL), "hit_obstacle", ""),
    ],
    ids=range(13),
)
def test_the_cause_follows_from_what_was_stated_and_what_was_done(
    outcome, evidence, cause, beneath
):
    diagnosis = diagnose(outcome, evidence, 120)
    assert (diagnosis.cause, diagnosis.beneath) == (cause, beneath)
    assert screened(diagnosis, evidence) == diagnosis
