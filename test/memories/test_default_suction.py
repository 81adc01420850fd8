"""The default memory with a suction cup."""

from contextlib import closing

import pytest

from memories.default.cerebellum.choose_grasps import DOWN
from memories.default.cerebellum.suck import suck
from skill2real_ros.config import load_cell
from skill2real_ros.core.types import Purchase
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.skill import FakeRobot, Grasp, Pose, SkillFailed, Vec3
from skill2real_ros.suites.simulator import SuiteSimulator

SEALS = [
    Grasp(Pose(Vec3(x, 0.0, 0.02), DOWN), "seal", 0.02, 0.015, 0.0, 0.02) for x in (0.5, 0.508)
]


@pytest.fixture
def fake():
    with FakeRobot() as fake:
        yield fake


@pytest.fixture
def slab(fake):
    return fake.add("slab", (0.5, 0.0), (0.06, 0.04, 0.02))


def test_after_a_leak_it_presses_harder_and_then_tries_another_spot(fake, slab):
    fake.answer("grasps", SEALS, SEALS)
    fake.answer("grip", *[fake.motion()] * 5, fake.motion("contact"))
    fake.answer("slip", Purchase("firm", 0.0, 0.0, 1.0))
    assert suck(slab).grasp.position.x == pytest.approx(0.508)
    presses = [call["pose"].position for call in fake.called("move_to") if call["max_force"] == 12]
    assert [round(point.x, 3) for point in presses] == [0.5, 0.5, 0.508]
    assert presses[1].z < presses[0].z < 0.02


def test_a_seal_that_breaks_in_the_lift_is_a_failure_with_the_vacuum_off(fake, slab):
    fake.answer("grasps", SEALS)
    fake.answer("grip", fake.motion(), fake.motion("contact"))
    fake.answer("slip", Purchase("lost", 0.0, 0.0, 0.0))
    with pytest.raises(SkillFailed, match="seal broke"):
        suck(slab)
    assert fake.called("grip")[-1]["width"] > 0


def test_a_thing_with_no_flat_spot_is_not_approached(fake, slab):
    fake.answer("grasps", [])
    with pytest.raises(SkillFailed, match="no flat spot"):
        suck(slab)
    assert not fake.called("move_to")


def test_a_carton_too_wide_for_jaws_is_put_in_the_bin():
    cell, scene = load_cell("shop_suction"), "shop_suction:carton"
    with (
        closing(SuiteSimulator.of(cell, scene)) as world,
        Executor(load_memory("default")) as default,
    ):
        outcome = default.run_task(DrivenRobot(world, cell), world.reset(scene, 2))
        assert (outcome.verdict, world.finish()[0].success) == ("done", True), outcome.message
