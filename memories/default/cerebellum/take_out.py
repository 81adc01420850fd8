import math

from skill2real_ros.skill import Detection, Seat, fail, parameter, robot

from .pinch import facing, nearer_way
from .span import direction, heading, height_of, wrapped
from .take import Load, require_hold
from .try_move import guard, try_line, try_move

YIELD_FORCE: float = parameter("YIELD_FORCE")
SNUG = 0.015  # metres by which a plain bin may be wider than a part is long, and be its pocket
STEP = 0.001  # by which the jaws close at a time


def nest_of(thing: Detection) -> Seat | None:
    """The pocket or peg that holds a thing, if one does."""
    box = thing.box
    size = max(box.length, height_of(box))
    for place in robot.objects():
        is_near = (place.box.center - box.center).with_z(0).norm() < place.box.length
        for seat in robot.seats(place.region) if is_near and place.score == 1 else []:
            off, along = (seat.box.center - box.center).with_z(0), direction(seat.box.yaw)
            is_over = abs(off.dot(along)) < seat.box.length / 2 + 0.002
            is_over = is_over and abs(off.cross(along).z) < seat.box.width / 2 + 0.002
            if not is_over or box.top < seat.box.bottom:
                continue
            if seat.kind == "bin" and seat.box.width < 0.12:  # whose walls hide some of it
                whole = robot.stances(thing.region)[0]
                size = max(size, whole.length, whole.height)
            if seat.kind in ("pocket", "peg") or is_snug(seat, size):
                return seat
    return None


def is_snug(seat: Seat, size: float) -> bool:
    """Whether a plain bin is no more than a pocket for a part that long."""
    box = seat.box
    is_narrow = box.width < size + SNUG and box.length < 2 * size
    return seat.kind == "bin" and is_narrow and height_of(box) < size


def take_out(thing: Detection, nest: Seat) -> Load:
    """By what stands above the rim. The part cannot give way to the jaws, so the hand does."""
    box = nest.box
    depth = 0.0 if nest.kind == "peg" else height_of(box)
    stance = robot.stances(thing.region, depth)[0]
    floor = box.bottom if stance.base.z < box.bottom + 0.005 else stance.base.z
    if floor + stance.height < box.bottom + depth + 0.003:
        fail("it lies too deep in its pocket for the jaws")
    widest = robot.state().max_jaw_width - 0.008
    pinches = [own for own in stance.pinches if 0.01 < own.width < widest] or stance.pinches
    level = floor + pinches[0].middle.z - stance.base.z
    is_sunk = level < box.bottom + depth  # a round side would squeeze out, and its ends will not
    pinch = pinches[-1 if is_sunk else 0]
    play = max(0.001, box.length - stance.length) if depth else 0.001
    off = (box.center - stance.base).with_z(0)
    middle = pinch.middle + off * max(0.0, 1 - play / 2 / max(off.norm(), 1e-6))
    summit = robot.measure(thing.region, 0.7, 1.0).center
    if (summit - middle).with_z(0).norm() > 0.012:  # too little shows to tell which way round it is
        middle = min(
            middle, box.center * 2 - middle, key=lambda own: (own - summit).with_z(0).norm()
        )
    askew = wrapped(box.yaw - heading(stance.along), math.pi) if stance.order else 0.0
    askew = askew if depth and not nest.is_round and abs(askew) < 0.1 + play / box.length else 0.0
    askew = askew if play < 0.003 else 0.0
    closing = nearer_way(direction(heading(pinch.closing) + askew), "")
    grasp = facing(middle.with_z(max(level, box.bottom + depth + 0.001) + pinch.reach), closing)
    width = min(pinch.width + 0.008, widest + 0.008)
    robot.grip(width)
    if not try_move(grasp.raised(stance.height + 0.01)):
        fail("found no way to it")
    robot.move_to(grasp.raised(0.003), True, 0.3, max_force=guard(15.0))
    grasp = robot.move_to(grasp, True, 0.01, max_force=guard(8.0)).state.tool.raised(0.0003)
    resting = robot.state().force
    for _ in range(14):
        push = (robot.grip(max(0.0, width)).state.force - resting).dot(closing)
        if abs(push) > YIELD_FORCE:
            grasp = grasp.at(grasp.position + closing * (STEP if push > 0 else -STEP) * 0.6)
            robot.move_to(grasp, True, 0.05, max_force=guard(60.0))
        elif width < pinch.width - STEP:
            break
        else:
            width -= STEP
    robot.grip(0.0)
    robot.move_to(grasp.raised(height_of(box) + 0.004), True, 0.05, max_force=guard(40.0))
    try_line([grasp.raised(height_of(box) + 0.05)], 0.8)
    require_hold()
    is_flipped = (middle - pinch.middle).with_z(0).norm() > 0.012
    hang = (stance.base - pinch.middle) * (-1 if is_flipped else 1)
    return Load(grasp, hang.with_z(floor - grasp.position.z))
