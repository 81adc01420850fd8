from skill2real_ros.skill import Finding, Goal, known_things, robot

from .lies_within import lies_within


def is_made_out(goal: Goal) -> Finding:
    """From afar, parts in pockets are lost in their tray, and those on a grid run together."""
    place = goal.place
    if not place or len(place.parts) != 1 or place.seen.score != 1 or place.parts[0].name == "face":
        return Finding(True)
    seats, area = robot.seats(place.seen.region), place.parts[0].box
    if not seats or seats[0].kind not in ("pocket", "cell"):
        return Finding(True)
    if any(lies_within(area.center, machine.box, 0.0) for machine in robot.machines()):
        return Finding(True)
    held = [
        t.seen.box.top
        for t in known_things()
        if t is not place and lies_within(t.expected, area, 0.0)
    ]
    if seats[0].kind == "pocket" or held:
        return Finding(None, "it may hold something", area.center.with_z(max([area.top, *held])))
    return Finding(True)
