"""Faults planted in real episodes, and what the Verifier makes of them."""

import pytest
from helpers import BASKET

from skill2real_ros.evaluation.episode import Episode, roll_out
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.pvg.verifier import diagnose

PICK, PLACE, TASK = "cerebellum/pick.py", "cerebellum/place_in.py", "brain/run_task.py"


@pytest.mark.parametrize(
    ("path", "old", "new", "cause", "skill"),
    [
        (TASK, "find(thing_phrase)", "find('ketchup')", "wrong_object", "pick"),
        (TASK, "find(thing_phrase)", "find('milk')", "not_found", "find"),
        (TASK, "place_in(container, pick(thing))", "pick(thing)", "stopped_short", "run_task"),
        (PLACE, " - hang", " - hang - Vec3(0.2, 0, 0)", "missed_target", "place_in"),
        (PICK, "grasp.depth + APPROACH_HEIGHT", "2.0", "unreachable", "pick"),
    ],
    ids=range(5),
)
def test_names_the_planted_cause(simulator, robot, path, old, new, cause, skill):
    memory = load_memory("starter").fork("test")
    assert old in memory.files[path]
    with Executor(memory.with_files({path: memory.files[path].replace(old, new)})) as executor:
        rollout = roll_out(
            simulator,
            lambda words: executor.run_task(robot, words),
            Episode(BASKET, 0),
            lambda: 0.0,
        )
    diagnosis = diagnose(rollout.outcome, rollout.evidence, max_force=120)
    assert (diagnosis.cause, diagnosis.skill) == (cause, skill)
    assert not any(name in str(diagnosis) for name in simulator.scene.things)
    assert not any(character.isdigit() for character in str(diagnosis))
