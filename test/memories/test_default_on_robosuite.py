"""The default memory on robosuite's tasks and on equations, and its checks against bad skills."""

from contextlib import closing

import pytest

from skill2real_ros.evaluation.episode import Episode, Job
from skill2real_ros.evaluation.runners.local import InProcessBench
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.suites.robosuite.specs import SPECS

MEMORY = Memory(load_memory("default").files)


@pytest.fixture(scope="module")
def bench():
    with closing(InProcessBench(lambda scene: Settings(scene=scene).load_cell())) as own:
        yield own


@pytest.mark.parametrize("scene", [*(f"robosuite:{task}" for task in SPECS), "tabletop:equation"])
def test_it_does_each_task_and_knows_it(bench, scene):
    [rollout] = bench.run([Job(MEMORY, Episode(scene, 0))])
    assert rollout.record.success and rollout.record.claimed, rollout.record.message


@pytest.mark.parametrize(
    ("scene", "entry", "old", "new"),
    [
        ("robosuite:nut_assembly", "fit_over", "start + side * lever,", "start + side * 0.11,"),
        ("robosuite:handover", "hand_over", "    back_off(giver)\n", ""),
        ("tabletop:equation", "set_upright", "Turn(UP, angle)", "Turn(UP, angle + 0.6)"),
    ],
)
def test_it_claims_nothing_when_a_skill_is_at_fault(bench, scene, entry, old, new):
    path = f"cerebellum/{entry}.py"
    memory = MEMORY.with_files({path: MEMORY.files[path].replace(old, new)})
    [rollout] = bench.run([Job(memory, Episode(scene, 0, time_limit=30))])
    assert not rollout.evidence.success and not rollout.record.claimed
