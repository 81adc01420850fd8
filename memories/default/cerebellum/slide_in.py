import math


def slide_in(thing: Detection, hollow: Part, attempt: int = 0) -> None:
    inward, room = hollow.facing * -1, hollow.box
    height = thing.box.top - thing.box.bottom
    if handle_holds(thing):  # it goes in level, ahead of its handle
        load = pick(thing, None, attempt)
        turns = [Turn(UP, heading(inward) - heading(load.hang))]
        reach, rest = thing.box.width / 2, room.bottom
    elif thing.box.length > room.top - room.bottom:
        fail(f"the {thing.name} is too tall for the opening, even on its edge")
    else:  # it is tipped onto its edge, and goes in foot first
        holds = choose_grasps(thing, [TIP_LEAN, -TIP_LEAN])  # leaning away, so as not to end level
        holds.sort(key=lambda hold: hold.pose.orientation.rotate(UP).dot(inward) > 0)
        load = take(thing, holds[attempt:], thing.box.center)
        along = load.grasp.orientation.rotate(UP * -1).with_z(0)
        turns = [Turn(along.cross(UP), math.pi / 2), Turn(UP, heading(inward) - heading(along))]
        reach, rest = height / 2, room.bottom + thing.box.length / 2
    mouth = room.center.with_z(rest + SLIDE_GAP) - inward * (room.width / 2)
    outside = posed(load, mouth - inward * (reach + 0.03), turns)
    if not try_move(outside):
        fail(f"found no way to bring the {thing.name} to the opening")
    robot.move_until(inward, reach + 0.03 + min(SLIDE_DEPTH, room.width - reach), 8.0, 0.12)
    robot.move_until(UP * -1, SLIDE_GAP + 0.01, force=4.0, speed=0.08)
    state = robot.state()
    robot.grip(min(state.max_jaw_width, state.jaw_width + 0.02))
    try_line([backed(state.tool, 0.07), state.tool.at(state.tool.position - inward * 0.05)], 0.5)
