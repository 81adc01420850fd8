from skill2real_ros.skill import Vec3, fail, robot

from ..cerebellum.pick import pick
from ..cerebellum.place_in import place_in
from ..cerebellum.set_down import set_down
from .find import find
from .find_part import find_part
from .spot_beside import spot_beside


def move_thing(thing_phrase: str, relation: str, place_phrase: str) -> None:
    thing, place = find(thing_phrase), find(place_phrase.rpartition(" of ")[2])
    if thing.region == place.region:
        fail(f"the {thing.name} cannot go {relation} itself")
    part = find_part(place_phrase, ["inside" if relation == "in" else "top"])
    target = part.box if part else robot.opening(place.region) if relation == "in" else place.box
    spot = target.center.with_z(target.top)
    if relation not in ("in", "on"):
        spot = spot_beside(thing, relation, place)
    strays = count_away_from(spot, thing.name)

    hang = pick(thing)
    if relation == "in":
        place_in(thing, target, hang)
    else:
        set_down(spot, hang)

    robot.home()
    if count_away_from(spot, thing.name) >= strays:
        fail(f"the {thing.name} is not where it should be")


def count_away_from(spot: Vec3, name: str) -> int:
    offsets = [(thing.box.center - spot).with_z(0) for thing in robot.objects(name)]
    return len([offset for offset in offsets if offset.norm() > 0.09])
