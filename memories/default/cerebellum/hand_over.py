from skill2real_ros.skill import ArmInfo, Detection, Pose, Vec3, fail, parameter, robot

from .pinch import STANDOFF, back_off, facing, nearer_way, pinch
from .span import UP, direction

MEETING_HEIGHT: float = parameter("MEETING_HEIGHT")
TAKER_HOLD: float = parameter("TAKER_HOLD")


def hand_over(tool: Detection, giver: ArmInfo, taker: ArmInfo) -> None:
    """The giver holds a handle by the head, from above. The taker comes at its end, leaning."""
    handle, head = handle_and_head(tool)
    along = direction(handle.box.yaw)
    outward = along if along.dot(handle.box.center - head.box.center) > 0 else along * -1.0
    end = (handle.box.center + outward * (handle.box.length / 2)).with_z(handle.box.top - 0.017)
    toward = (taker.base - giver.base).with_z(0.0)
    toward = toward * (1 / toward.norm())
    for stock in [handle.box.length - gap for gap in (0.016, 0.03, 0.045, 0.06)]:
        for sense in (1.0, -1.0):
            grasp = facing(end - outward * stock, UP.cross(outward) * sense)
            if robot.clearance(grasp, 0.065, handle.region, giver.name) < 0.0005:
                continue
            for offer, accept in meetings(giver, taker, toward, sense, stock):
                if not pinch(grasp, 0.065, giver.name):
                    fail("the jaws did not keep their hold of the handle")
                pass_across(offer, accept, toward, giver.name, taker.name)
                return
    fail("found no hold from which the other arm could take it")


def handle_and_head(tool: Detection) -> tuple[Detection, Detection]:
    """Of its two main pieces, the handle is the one that points at the other."""
    pieces = robot.split(tool.region)[:2]
    if len(pieces) < 2:
        fail("cannot tell the handle from the head")
    between = (pieces[0].box.center - pieces[1].box.center).with_z(0.0)
    pieces.sort(key=lambda piece: -abs(direction(piece.box.yaw).dot(between)) * piece.box.length)
    return pieces[0], pieces[1]


def meetings(
    giver: ArmInfo, taker: ArmInfo, toward: Vec3, sense: float, stock: float
) -> list[tuple[Pose, Pose]]:
    """The first pair of poses, `stock` of handle apart, that both arms reach with room to spare."""
    span = (taker.base - giver.base).norm()
    across = UP.cross(toward)
    for lean in (1.2, 1.5):
        for share in (0.42, 0.4, 0.44, 0.37, 0.34):
            place = giver.base + toward * (span * share) + UP * MEETING_HEIGHT
            offer = facing(place, across * sense)
            hold = place + toward * max(stock - TAKER_HOLD, 0.05)
            down = facing(hold, nearer_way(across, taker.name))
            accept = Pose(hold, down.orientation.turned(across, lean))
            ends = [accept.at(hold + toward * gap) for gap in (-0.01, STANDOFF + TAKER_HOLD)]
            is_met = all(robot.reachable(end, taker.name) for end in ends)
            if is_met and robot.reachable(offer.raised(0.02), giver.name):
                return [(offer, accept)]
    return []


def pass_across(offer: Pose, accept: Pose, toward: Vec3, giver: str, taker: str) -> None:
    robot.grip(robot.state(taker).max_jaw_width, taker)
    robot.move_to(accept.at(accept.position + toward * (STANDOFF + TAKER_HOLD)), arm=taker)
    robot.move_to(robot.state(giver).tool.raised(STANDOFF), straight=True, arm=giver)
    robot.move_to(offer, arm=giver)
    robot.move_to(accept, straight=True, speed=0.4, arm=taker)
    if robot.grip(0.0, taker).outcome != "contact":
        fail("the other hand closed on nothing")
    back_off(giver)
    if robot.slip(taker).status == "lost":
        fail("the other hand lost its hold")
