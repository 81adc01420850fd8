"""A small part that lies free is fetched in one motion, and carried in one more."""

import pytest

from memories.default.cerebellum.drop_in import drop_in
from skill2real_ros.skill import FakeRobot, Grasp, NoPath, Purchase, SkillFailed, Vec3

SPOT = Vec3(0.5, 0.3, 0.0)


@pytest.fixture
def fake():
    with FakeRobot() as robot:
        yield robot


def drop(fake):
    cube = fake.add("cube", (0.5, 0.0), (0.03, 0.03, 0.03))
    fake.answer("grasps", [Grasp(fake.tool.at(cube.box.center), "body", 0.03, 0.06, 0.015, 0.02)])
    return drop_in(cube, [SPOT], 0.05, 0)


def test_the_jaws_open_on_the_way_and_the_load_never_stops(fake):
    assert drop(fake) == SPOT
    fetch, carry = fake.called("travel")
    assert fetch["width"] > 0.03 and [leg.straight for leg in carry["legs"]] == [True, False, True]
    assert fetch["legs"][-1].max_force and carry["legs"][-1].max_force


def test_a_part_that_is_lost_on_the_way_is_a_failure(fake):
    fake.answer("slip", Purchase("lost", 0.03, 0.0, 0.0))
    with pytest.raises(SkillFailed, match="did not keep their hold"):
        drop(fake)


def test_a_contact_short_of_the_part_is_a_failure(fake):
    fake.answer("travel", fake.motion("contact"))
    with pytest.raises(SkillFailed, match="met something"):
        drop(fake)
    assert not fake.called("grip")


def test_with_no_way_in_one_motion_it_goes_step_by_step(fake):
    fake.answer("travel", NoPath("no"))
    assert drop(fake) == SPOT and len(fake.called("travel")) == 1
