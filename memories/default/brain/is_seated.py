from skill2real_ros.skill import Box, Finding, Goal, Seat, Thing, robot

from ..cerebellum.span import height_of
from .lies_within import lies_within
from .part_of import thing_in
from .posing import is_mistaken

NEAR = 0.22  # metres from the hand, whose camera then sees it well
SEEN_DOWN = 0.003  # metres above its floor within which the cameras see a part to be home


def is_seated(goal: Goal, seats: list[Seat]) -> Finding:
    """In a pocket or on a peg, by sight."""
    thing, kind = thing_in(goal), seats[0].kind
    box = thing.seen.box
    own = [seat.box for seat in seats if lies_within(thing.expected, seat.box, 0.004)]
    if not thing.in_view:
        return Finding(None, "it is out of sight", thing.expected.with_z(seats[0].box.top))
    if not own:
        return Finding(False, "it is seen elsewhere")
    if is_mistaken(thing):
        return Finding(None, "it cannot be made out there", box.center.with_z(box.top))
    stance, depth = robot.stances(thing.seen.region)[0], height_of(own[0])
    rise, lean = stance.base.z - own[0].bottom, stance.down.with_z(0).norm()
    if stance.fit > 0.6 and abs(rise) < min(SEEN_DOWN, 0.4 * depth) and lean < 0.07:
        return Finding(True, "it is seen to be seated")
    proud = min(rise, box.top - own[0].bottom - stance.height)  # most of it may be hidden
    # From afar, depth may be a centimetre out, which is no ground to overrule a touch.
    is_near = (robot.state().tool.position - thing.expected).norm() < NEAR
    if is_near and stance.fit > 0.6 and proud > max(2 * SEEN_DOWN, 0.6 * min(depth, 0.015)):
        return Finding(False, f"it is not down {'on' if kind == 'peg' else 'in'} its {kind}")
    return Finding(None, "it cannot be seen to be seated", box.center.with_z(box.top))


def is_on_a_cell(thing: Thing, grid: Box, cells: list[Seat]) -> Finding:
    """Of one that should be over the grid. By depth, since its like may cover it or crowd it."""
    at, side = thing.expected, 0.6 * thing.size.width
    top = at.z + 0.3
    level = robot.heights([Box(at, side, side, 0.0, grid.bottom, top)])[0]
    if not thing.in_view and level < grid.bottom + 0.2 * height_of(thing.size):
        return Finding(False, "its cell is seen to be empty")
    if lies_within(thing.size.center, grid, 0.0):
        return Finding(True, "it was there already")
    is_centred = any((at - cell.box.center).with_z(0).norm() < 2 * SEEN_DOWN for cell in cells)
    if is_centred and at.z < level < top:
        return Finding(True, "it is seen on a cell")
    return Finding(None, "it cannot be seen to be on a cell", at.with_z(thing.seen.box.top))
