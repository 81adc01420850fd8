import re
from dataclasses import dataclass

from skill2real_ros.skill import (
    Box,
    Detection,
    SkillError,
    Vec3,
    fail,
    parameter,
    report_fate,
    robot,
)

from ..cerebellum.drop_in import drop_in
from ..cerebellum.span import height_of
from .choose_spot import gap_between
from .expose import expose
from .lies_within import apart, lies_within
from .look_again import look_closer, step_back
from .loose_things import comes_from, hollows, loose_things
from .read_sets import Rule
from .selected import selected
from .set_aside import set_aside
from .spot_in import spot_in
from .taught import REST

PART_ATTEMPTS: int = parameter("PART_ATTEMPTS")
MOST_INSPECTIONS: int = parameter("MOST_INSPECTIONS")
MOST_TURNS: int = parameter("MOST_TURNS")


@dataclass
class Setback:
    thing: Detection
    why: str
    is_final: bool


@dataclass
class Delivery:
    rule: Rule
    box: Box  # that it should now take up


def work_on_set(rules: list[Rule]) -> None:
    areas = hollows() + [rule.place.parts[0].box for rule in rules]
    for rule in rules:
        if rule.source:
            expose(rule.source, "")
    divides: dict[str, float] = {}
    setbacks: list[Setback] = []
    done: list[Delivery] = []
    inspected: list[Vec3] = []
    is_home = False
    for _ in range(MOST_TURNS):
        wanted = assigned(rules, areas, divides, done)
        hopeful = [pair for pair in wanted if not is_given_up(pair[0], setbacks)]
        if hopeful:
            others = loose_things()
            thing, rule = max(hopeful, key=lambda pair: ease(pair[0], others, setbacks))
            carry_one(thing, rule, others, setbacks, done)
            is_home = False
        elif not is_home:
            step_back([])
            is_home = True
        elif not inspect(unrecognised(rules, areas), inspected):
            break
    account_for_the_rest(assigned(rules, areas, divides, done), rules, areas, setbacks, done)


def assigned(
    rules: list[Rule], areas: list[Box], divides: dict[str, float], done: list[Delivery]
) -> list[tuple[Detection, Rule]]:
    """The first rule that names a thing has it. The rest is what no other rule names."""
    pairs: list[tuple[Detection, Rule]] = []
    loose, claimed = loose_things(), [0]
    is_last = [re.fullmatch(f"{REST}|everything", rule.words) is not None for rule in rules]
    for rule in [r for last in (False, True) for n, r in enumerate(rules) if is_last[n] == last]:
        there = [thing for thing in loose if comes_from(thing, rule.source, areas)]
        claimed += [t.region for words in rule.excepted for t in selected(words, there, divides)]
        own = [t for t in selected(rule.words, there, divides) if t.region not in claimed]
        if rule.most:
            gone = [delivery for delivery in done if delivery.rule is rule]
            own = own[: max(0, rule.most - len(gone))]
        claimed += [thing.region for thing in own]
        pairs += [(thing, rule) for thing in own]
    return pairs


def carry_one(
    thing: Detection,
    rule: Rule,
    before: list[Detection],
    setbacks: list[Setback],
    done: list[Delivery],
) -> None:
    place = rule.place
    area, jaws = place.parts[0].box, robot.state().max_jaw_width
    spots = spot_in(area, thing.box, [d.box for d in done if d.rule.place is place])
    if thing.box.width > jaws - 0.004 and not robot.grasps(thing.region, edges=True):
        return setbacks.append(Setback(thing, "too wide for the gripper", True))
    if thing.box.length > area.length or thing.box.width > area.width:
        return setbacks.append(Setback(thing, f"too large for the {place.seen.name}", True))
    if not spots:
        return setbacks.append(Setback(thing, f"the {place.seen.name} is full", True))
    try:
        spot = drop_in(thing, spots, area.top, len(setbacks_of(thing, setbacks)))
    except SkillError as error:
        setbacks.append(Setback(thing, error.message, False))
        set_aside(thing)
        return step_back([], True)
    for now in loose_things():  # one that fell out is new, and beside the place
        is_new = all(apart(now, old.box.center) > 0.02 for old in before)
        is_beside = lies_within(now.box.center, area, 0.08) and not lies_within(
            now.box.center, area, 0
        )
        if now.name == thing.name and is_new and is_beside:
            return setbacks.append(Setback(now, f"it fell out of the {place.seen.name}", False))
    box = Box(spot, thing.box.length, thing.box.width, 0.0, spot.z, spot.z + height_of(thing.box))
    done.append(Delivery(rule, box))
    report_fate(thing, place.seen.name)


def ease(thing: Detection, others: list[Detection], setbacks: list[Setback]) -> float:
    """What is free or on top goes first, which frees what it touched."""
    gaps = [gap_between(thing.box, other.box) for other in others if other.region != thing.region]
    return min([0.04, *gaps]) + 0.5 * thing.box.top - len(setbacks_of(thing, setbacks))


def setbacks_of(thing: Detection, setbacks: list[Setback]) -> list[Setback]:
    """A thing that someone has moved starts afresh."""
    return [
        s
        for s in setbacks
        if s.thing.name == thing.name and apart(s.thing, thing.box.center) < 0.02
    ]


def is_given_up(thing: Detection, setbacks: list[Setback]) -> bool:
    own = setbacks_of(thing, setbacks)
    return len(own) >= PART_ATTEMPTS or any(setback.is_final for setback in own)


def inspect(things: list[Detection], inspected: list[Vec3]) -> bool:
    """Takes a near look at the next thing that is not recognised. False if none is left."""
    for thing in things:
        is_new = all(apart(thing, point) > 0.06 for point in inspected)
        if not thing.name and is_new and len(inspected) < MOST_INSPECTIONS:
            inspected.append(thing.box.center)
            look_closer(thing.box.center.with_z(thing.box.top))
            return True
    return False


def unrecognised(rules: list[Rule], areas: list[Box]) -> list[Detection]:
    """Where the rules' parts come from, however flat it is."""
    seen = robot.objects()
    named = [thing.box for thing in seen if thing.name and thing.box.length < 0.15]
    return [
        thing
        for thing in seen
        if not thing.name
        and 0.01 < thing.box.width <= thing.box.length < 0.5
        and comes_from(thing, None, named)
        and any(comes_from(thing, rule.source, areas) for rule in rules)
    ]


def account_for_the_rest(
    wanted: list[tuple[Detection, Rule]],
    rules: list[Rule],
    areas: list[Box],
    setbacks: list[Setback],
    done: list[Delivery],
) -> None:
    """Fails if a part that a rule is for is among them, or may be."""
    troubles, strangers = [], unrecognised(rules, areas)
    for rule in [rule for rule in rules if rule.most]:
        is_seen = any(rule is other for other in [d.rule for d in done] + [r for _, r in wanted])
        placed = [thing for thing in loose_things() if comes_from(thing, rule.place, areas)]
        if not is_seen and not selected(rule.words, placed, {}):
            troubles.append(f"sees no {rule.words}")
    for thing in [thing for thing in loose_things() if thing.name]:
        if any(thing.region == other.region for other, _ in wanted):
            why = ["there were too many", *[s.why for s in setbacks_of(thing, setbacks)]][-1]
            troubles.append(f"left the {thing.name}: {why}")
            report_fate(thing, "", why)
        elif any(comes_from(thing, rule.source, areas) for rule in rules):
            report_fate(thing, "", "not asked for")
    for thing in strangers:
        report_fate(thing, "", "not recognised")
    if strangers:
        troubles.append(f"left {len(strangers)} not recognised, which may have been asked for")
    if troubles:
        fail("; ".join(troubles))
