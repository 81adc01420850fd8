import re
from dataclasses import dataclass

from skill2real_ros.skill import Detection, Part, SkillError, fail, not_understood, robot

from .find import find_all, whole_of
from .look_again import Known, first_seen
from .read_instruction import Job
from .read_sets import open_place
from .taught import PARTS

USUAL_PARTS = {"in": ["inside"], "under": ["underneath"], "top": ["top"], "on": ["top"]}
HANDLES = ["handle", "door handle", "knob"]


@dataclass
class Goal:
    action: str
    thing: Known | None  # None for open and close
    place: Known
    part: str  # of the place: where the thing goes, or the handle. Empty for the whole


def ground(clauses: list[list[Job]], world: list[Known]) -> list[Goal]:
    """What the words refer to, before anything has moved."""
    goals: list[Goal] = []
    for readings in clauses:
        for job in readings:
            try:
                goals += goals_of(job, world, goals)
                break
            except SkillError:
                if job is readings[-1]:
                    raise
    return goals


def goals_of(job: Job, world: list[Known], earlier: list[Goal]) -> list[Goal]:
    place, named = place_of(job, world, earlier)
    if not job.thing:
        handle = handle_of(place, named)
        if job.action.startswith("turn") != handle.endswith("knob"):
            not_understood(f"cannot {job.action} the {place.seen.name}, which has a {handle}")
        return [Goal("open" if job.action in ("open", "turn on") else "close", None, place, handle)]
    is_shelf = job.action == "on" and job.place.endswith("shelf")
    usual = ["inside"] if is_shelf else USUAL_PARTS.get(job.action, [])
    part = part_for(place, named, usual) if usual else ""
    if not part and job.action == "in":
        robot.opening(place.seen.region)  # raises if it has none
    if not part and job.action == "under":
        fail(f"there is no room under the {place.seen.name}")
    things = things_of(job.thing, world, earlier)
    if any(thing is place for thing in things):
        fail(f"the {place.seen.name} cannot go {job.action} itself")
    return [Goal(job.action, thing, place, part) for thing in things]


def things_of(phrase: str, world: list[Known], earlier: list[Goal]) -> list[Known]:
    moved = [goal.thing for goal in earlier if goal.thing]
    if phrase not in ("it", "them", "both"):
        found = find_all(re.sub("^(other|another|second) ", "all ", phrase))
        things = [known_as(thing, world) for thing in found]
        if re.match("(other|another|second) ", phrase):
            others = [thing for thing in things if all(thing is not m for m in moved)]
            if not others or (len(others) > 1 and not phrase.startswith("another")):
                not_understood(f"'{phrase}' could be any of {len(others)} things")
            return others[:1]
        return things
    if not moved:
        not_understood(f"cannot tell what '{phrase}' stands for")
    last = earlier[-1]
    if phrase != "it" and last.thing and not last.part:  # a stack goes where its base goes
        return [last.place]
    return moved[-1:] if phrase == "it" else moved


def place_of(job: Job, world: list[Known], earlier: list[Goal]) -> tuple[Known, str]:
    """The whole, and the part of it that is named, if any."""
    if job.place in ("it", "there"):
        if not earlier:
            not_understood(f"cannot tell what '{job.place}' stands for")
        part = re.sub(" ?(handle|knob|door handle)$", "", earlier[-1].part)
        is_kept = (job.action == "in" or not job.thing) and part.endswith(PARTS)
        return earlier[-1].place, part if is_kept else ""
    open_place(job.place)  # raises if the name fits several bins
    named = job.place.partition(" of ")[0]
    return known_as(whole_of(job.place), world), named if named.endswith(PARTS) else ""


def part_for(whole: Known, named: str, usual: list[str]) -> str:
    """The name of the part that is `named`, or else of one of the `usual` parts."""
    named = named.replace("upper", "top").replace("lower", "bottom")
    parts = sorted(whole.parts, key=lambda part: -round(part.position, 2))
    for wanted in [f"{named} {name}" for name in usual] + [named] if named else usual:
        for part in parts:  # of several drawers, the one that is most open
            if part.name == wanted or (named and part.name.endswith(f" {wanted}")):
                return part.name
    if named:
        not_understood(f"the {whole.seen.name} has no part called '{named}'")
    hollows = [part.name for part in parts if part.name.endswith(("drawer", "compartment"))]
    return hollows[0] if hollows and usual == ["inside"] else ""


def handle_of(whole: Known, named: str) -> str:
    name = part_for(whole, "" if named == "knob" else named, HANDLES)
    if not name or part_of(whole, name).joint == "none":
        not_understood(f"the {whole.seen.name} has nothing that opens or turns")
    return name


def part_of(whole: Known, name: str) -> Part:
    for part in whole.parts:
        if part.name == name:
            return part
    fail(f"cannot make out the {name} of the {whole.seen.name}")


def known_as(thing: Detection, world: list[Known]) -> Known:
    for known in world:
        if known.seen.region == thing.region:
            return known
    world.append(first_seen(thing))
    return world[-1]
