"""Takes hold of a fixture's link or pushes it, and moves it along whatever guides it."""

import math
from dataclasses import dataclass

from skill2real_ros.skill import (
    Motion,
    Part,
    Pose,
    Quaternion,
    SkillError,
    Vec3,
    fail,
    parameter,
    robot,
)

STANDOFF: float = parameter("STANDOFF")
GUIDE_FORCE: float = parameter("GUIDE_FORCE")
GUIDE_SPEED: float = parameter("GUIDE_SPEED")


@dataclass(frozen=True)
class Move:
    """As `robot.follow` takes it."""

    travel: Vec3
    turn: Vec3
    force: float = 0.0  # newtons, for a link that GUIDE_FORCE does not move


@dataclass(frozen=True)
class Touch:
    """Its vectors are in the frame that the link has before it is touched."""

    fixture: str
    link: str
    at: Vec3  # the tool's point
    approach: Vec3
    closing: Vec3
    opening: float  # of the jaws, before they grip; 0 to push with them shut
    moves: list[Move]


def work_link(touch: Touch, start: float = 0.0, end: float = 0.0) -> None:
    """If the moves take the link from `start` to `end`, only what is left of them is made."""
    link = link_of(touch.fixture, touch.link)
    if link is None:
        fail(f"{touch.link} of the {touch.fixture} is out of sight")
    share = 1.0 if start == end else (end - link.position) / (end - start)
    if abs(share) < 0.04 or (share < 0 and touch.opening == 0):
        return
    way = Vec3(0, 0, 0)  # of the last move
    try:
        take_hold(link, touch)
        for move in touch.moves:
            before = robot.state().tool.position
            after = guide(link, move, 1.0 if abs(share - 1) < 0.08 else share).state.tool.position
            way = after - before
    finally:
        withdraw(touch, way)


def link_of(fixture: str, name: str) -> Part | None:
    for thing in robot.objects(fixture):
        for part in robot.parts(thing.region):
            if part.name == name:
                return part
    return None


def in_base(link: Part, vector: Vec3) -> Vec3:
    across = link.axis.cross(link.facing)
    return link.facing * vector.x + across * vector.y + link.axis * vector.z


def hand_at(link: Part, touch: Touch) -> Pose:
    """With the jaws the other way round, if the arm cannot reach it otherwise."""
    ahead, closing = in_base(link, touch.approach), in_base(link, touch.closing)
    ahead, hand = ahead * (1 / ahead.norm()), Quaternion(1, 0, 0, 0)
    tilt = Vec3(0, 0, -1).cross(ahead) + Vec3(1e-9, 0, 0)
    hand = hand.turned(tilt, math.atan2(tilt.norm(), -ahead.z))
    jaws = hand.rotate(Vec3(0, 1, 0))
    hand = hand.turned(ahead, math.atan2(jaws.cross(closing).dot(ahead), jaws.dot(closing)))
    pose = Pose(link.pivot + in_base(link, touch.at), hand)
    return pose if robot.reachable(pose) else Pose(pose.position, hand.turned(ahead, math.pi))


def take_hold(link: Part, touch: Touch) -> None:
    pose = hand_at(link, touch)
    robot.grip(min(touch.opening, robot.state().max_jaw_width))
    before = pose.at(pose.position + pose.orientation.rotate(Vec3(0, 0, -STANDOFF)))
    if robot.move_to(before).outcome != "arrived":
        fail(f"something is in the way to the {touch.fixture}")
    robot.move_to(pose, straight=True, speed=0.25, max_force=GUIDE_FORCE / 2)
    if touch.opening > 0 and robot.grip(0.0).outcome != "contact":
        fail(f"the jaws found nothing to hold on the {touch.fixture}")


def guide(link: Part, move: Move, share: float = 1.0) -> Motion:
    travel, turn = in_base(link, move.travel * share), in_base(link, move.turn * share)
    return robot.follow(travel, turn, max(move.force, GUIDE_FORCE), GUIDE_SPEED)


def withdraw(touch: Touch, way: Vec3) -> None:
    """Ends at home. A hand that has pushed first eases back, so as to drag nothing."""
    tool = robot.grip(min(touch.opening, robot.state().max_jaw_width)).state.tool
    if touch.opening == 0:
        tool = tool.at(tool.position - way * (0.006 / max(way.norm(), 0.006)))
    back, up = tool.orientation.rotate(Vec3(0, 0, -STANDOFF)), Vec3(0, 0, STANDOFF)
    inward = Vec3(tool.position.x, tool.position.y, 0)
    why, inward = "something is in its way", inward * (-STANDOFF / inward.norm())
    for away in (back, back * 0.5, up, inward, up + inward):
        try:
            robot.move_along([tool, tool.at(tool.position + away)], 0.3, GUIDE_FORCE)
            robot.observe()
            if robot.home().outcome == "arrived":
                return
        except SkillError as error:
            if error.code not in ("no_path", "unreachable"):
                raise
            why = str(error)
        tool = robot.state().tool
    fail(f"the hand cannot get clear of the {touch.fixture}: {why}")
