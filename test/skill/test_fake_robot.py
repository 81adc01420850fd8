import pytest
from helpers import refused

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.skill import FakeRobot, NoPath, NotFound, UnknownObject, Vec3, robot


def test_it_sees_what_was_added_and_knows_what_was_taught():
    with FakeRobot(taught=["milk"]) as fake:
        bowl, stranger = fake.add("Black Bowl"), fake.add("", at=(0.4, 0.2))
        assert robot.locate("bowl") == bowl and robot.objects() == [bowl, stranger]
        with pytest.raises(NotFound):
            robot.locate("milk")
        with pytest.raises(UnknownObject):
            robot.objects("owl")


def test_the_jaws_carry_what_they_close_on_until_they_open():
    with FakeRobot() as fake:
        can = fake.add("can")
        assert robot.grip(0.0).outcome == "arrived"
        [grasp] = robot.grasps(can.region)
        robot.grip(grasp.opening)
        robot.move_to(grasp.pose)
        assert robot.grip(0.0).outcome == robot.grip(0.0).outcome == "contact"
        robot.move_until(Vec3(0, 2, 0), 0.1)
        robot.grip(0.08)
        robot.home()
        assert robot.locate("can").box.center == can.box.center + Vec3(0, 0.1, 0)


def test_answers_come_in_turn_and_calls_are_recorded():
    with FakeRobot() as fake:
        fake.answer("move_to", NoPath("a wall"), fake.motion("contact"))
        pose = fake.tool.raised(0.1)
        with pytest.raises(NoPath, match="no_path: a wall"):
            robot.move_to(pose)
        assert [robot.move_to(pose, True).outcome for _ in "ab"] == ["contact", "arrived"]
    assert [call["straight"] for call in fake.called("move_to")] == [False, True, True]


def test_misuse_is_named():
    with refused(ErrorCode.INVALID_ARGUMENT, "with FakeRobot"):
        robot.home()
    with FakeRobot() as fake:
        with refused(ErrorCode.INVALID_ARGUMENT, "mean 'move_to'"):
            fake.answer("moveto", None)
        with refused(ErrorCode.INVALID_ARGUMENT, "no answer to marks"):
            robot.marks()
        with pytest.raises(TypeError):
            robot.grip()
