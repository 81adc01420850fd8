"""Views of an object that stands in a cell, by the cell's cameras."""

import math

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Driver
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.motion.arm import Arm
from skill2real_ros.motion.interlock import Caution, Interlock
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.perception.segmentation import Segmenter, by_convexity, by_footprint
from skill2real_ros.perception.teaching.lesson import View, view_of, without_crumbs
from skill2real_ros.robot.vision import Vision

_NEAR = 0.1  # metres from where it is said to be
_SLIVER = 0.008


def still_vision(
    driver: Driver, cell: Cell, catalogue: str, segmenter: Segmenter = by_convexity
) -> Vision:
    """Of a robot that is only looked through."""
    cell = cell.corrected().model_copy(update={"catalogue": catalogue, "vision": None})
    drivers = [driver, driver.second_arm()] if cell.second_arm else [driver]
    arms = [
        Arm(*own, Interlock(Caution()), cell.profile.base_frame)
        for own in zip(drivers, cell.arms, strict=True)
    ]
    return Vision(arms, lambda *_: None, segmenter)


def show(driver: Driver, cell: Cell, at: tuple[float, float] | None = None) -> View:
    """Of the one thing on the table, or the nearest to `at`. Nothing moves."""
    scene = still_vision(driver, cell, "empty", by_footprint).look()
    boxes = {t: bounding_box(t.cluster.points) for t in scene.things.values() if not t.placed}
    spots = {t: (box.center.x, box.center.y) for t, box in boxes.items() if box.width > _SLIVER}
    meant = without_crumbs({thing: boxes[thing] for thing in spots})
    spots = {t: xy for t, xy in spots.items() if t in meant or (at and math.dist(xy, at) < _SLIVER)}
    chosen = list(spots)
    if at:
        near = [thing for thing in spots if math.dist(spots[thing], at) < _NEAR]
        chosen = sorted(near, key=lambda thing: math.dist(spots[thing], at))[:1]
    if len(chosen) != 1:
        seen = "; ".join(f"{x:.2f},{y:.2f}" for x, y in spots.values())
        advice = f"things at {seen}. Clear the table, or say which with --at" if seen else "nothing"
        raise Skill2RealError(ErrorCode.NOT_FOUND, f"the cameras see {advice}")
    return view_of(chosen[0].cluster, scene.frames, chosen[0].support)
