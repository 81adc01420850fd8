"""Which things lie in a heap, so that they cannot be told apart."""

from skill2real_ros.brain.grounding.doubts import TABLE, Ref
from skill2real_ros.brain.grounding.scene import Scene, part_named
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.core.geometry import lies_within
from skill2real_ros.core.types import Box

_RAISED = 0.005  # metres from the floor, of a thing that rests on another
_MANY = 4  # things, in which one that is raised is no mere stack


def bins(scene: Scene) -> list[Ref]:
    """Those that are open to the top, and that stay where they are."""
    return [
        Ref(thing, "inside")
        for thing in scene.world.in_view
        if [(part.name, part.facing.z > 0.95) for part in thing.parts] == [("inside", True)]
        and not scene.is_loose(thing)
    ]


def lying_in(scene: Scene, source: Ref) -> list[Thing]:
    """Loose things. On the table, those that are in or on no place."""
    things = scene.world.in_view
    loose = [t for t in things if not t.held and (not t.seen.name or scene.is_loose(t))]
    if part := part_named(source):
        return [thing for thing in loose if lies_within(thing.seen.box.center, part.box)]
    places = [thing.seen.box for thing in things if thing not in loose and not thing.held]
    return [t for t in loose if not any(lies_within(t.seen.box.center, box) for box in places)]


def piles(scene: Scene, source: Ref, may_all_move: bool) -> list[list[Thing]]:
    """Unless they `may_all_move`, things that only touch a stranger on the table are no heap."""
    groups: list[list[Thing]] = []
    for thing in lying_in(scene, source):
        met = [own for own in groups if any(_may_touch(thing, other) for other in own)]
        groups = [own for own in groups if own not in met]
        groups.append([thing, *(other for own in met for other in own)])
    heaps = []
    for group in groups:
        bottoms = [thing.seen.box.bottom for thing in group]
        is_raised = max(bottoms) - min(bottoms) > _RAISED
        is_vague = any(not thing.seen.name for thing in group)
        if source.thing:
            is_heap = is_vague and (len(group) > 1 or may_all_move)
        else:
            is_heap = is_vague and len(group) > 1 and (is_raised or may_all_move)
        is_tower = "perched" in scene.selectors and bool(scene.having("perched", group))
        if is_heap or is_tower or (is_raised and len(group) >= _MANY):
            heaps.append(group)
    return heaps


def has_heap(scene: Scene) -> bool:
    """In which a thing that was asked for may lie unrecognised."""
    sources = [TABLE, *bins(scene)] if scene.repertoire.can_check("emptied") else []
    return any(piles(scene, source, True) for source in sources)


def space_of(goal: Goal) -> Box:
    """Of a goal `emptied`."""
    if part := part_named(Ref(goal.place, goal.part)):
        return part.box
    assert goal.spot
    return Box(goal.spot, 2 * goal.amount, 2 * goal.amount, 0.0, goal.spot.z, goal.spot.z)


def _may_touch(a: Thing, b: Thing) -> bool:
    first, second = a.seen.box, b.seen.box
    reach = (first.length + first.width + second.length + second.width) / 4 + 0.008
    return (first.center - second.center).with_z(0).norm() < reach
