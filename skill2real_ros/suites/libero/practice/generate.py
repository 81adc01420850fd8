"""Drawing a practice task from a seed, as BDDL."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.suites.libero.practice.goals import Chain, Step, Work, subject_of
from skill2real_ros.suites.libero.practice.held_out import is_held_out
from skill2real_ros.suites.libero.practice.layout import PLAY, shuffled, swings_out_of_reach
from skill2real_ros.suites.libero.practice.stock import Stock, stock_of
from skill2real_ros.suites.libero.practice.wording import Speaker, UnnamableError
from skill2real_ros.suites.libero.scene import LiberoTask
from skill2real_ros.suites.libero.suite import TRAINING, LiberoSuite

_SCENE_DRAWS = 10
_DRAWS = 150  # in each scene
_AJAR = 0.5  # how often a fixture starts open or on
_BLOCKED = 0.3  # and how often things may stand before one that is shut


@dataclass(frozen=True)
class Drawn:
    bddl: str
    dropped: int  # draws before it that had the scene and goal of a held-out task


def draw(scenes: Sequence[LiberoTask], goals: tuple[int, int], seed: int) -> Drawn:
    """`goals` are the fewest and most. A task with one is worded plainly."""
    random, dropped = Random(f"{goals} {seed}"), 0
    for _ in range(_SCENE_DRAWS):
        stock, count = stock_of(random.choice(scenes)), random.randint(*goals)
        for _ in range(_DRAWS):
            if bddl := _attempt(stock, count, random):
                if not is_held_out(bddl):
                    return Drawn(bddl, dropped)
                dropped += 1
    raise Skill2RealError(
        ErrorCode.INVALID_ARGUMENT,
        f"found no task of {goals[0]} to {goals[1]} goals: the scenes have too few things that "
        "fit in or on one another, or too little room within the robot's reach",
    )


@cache
def libero_scenes() -> list[LiberoTask]:
    suite = LiberoSuite(TRAINING)
    tasks = (suite.load(str(index)) for index in range(suite.size()))
    return list({task.layout: task for task in tasks}.values())


@lru_cache(4096)
def shipped(goals: tuple[int, int], seed: int) -> str:
    return draw(libero_scenes(), goals, seed).bddl


def _attempt(stock: Stock, count: int, random: Random) -> str:
    opened, blocked = set(), set()
    for item in stock.items:
        if item.joint != "none" and random.random() < _AJAR:
            drawers = [site for site in item.sites if site.kind == "drawer"]
            opened.add(subject_of(item, random.choice(drawers) if drawers else None))
        elif item.joint != "none" and item.front and random.random() < _BLOCKED:
            blocked.add(item.name)
    if not (layout := shuffled(stock, random, blocked)):
        return ""
    if any(name in opened and swings_out_of_reach(stock, s) for name, s in layout.items()):
        return ""
    chain = Chain(stock, layout, opened)
    for _ in range(2 * count):
        if len(chain.steps) < count and not chain.grow(random, count):
            break
    if len(chain.steps) != count:
        return ""
    try:
        return _bddl(chain, Speaker(chain, random, plain=count == 1).instruction())
    except UnnamableError:
        return ""


def _bddl(chain: Chain, instruction: str) -> str:
    stock, table = chain.stock, chain.stock.table
    regions, starts = [], []
    for name, stand in chain.layout.items():
        yaw = round((stand.item.yaw + math.pi * stand.turned) % math.tau, 6)
        regions.append(_zone(f"{name}_start", table, np.add(stand.spot, [[-PLAY], [PLAY]]), yaw))
        starts.append(f"(On {name} {table}_{name}_start)")
    starts += [f"({' '.join(words)})" for words in stock.stacked]
    for item in stock.items:
        regions += [f"({site.name} (:target {item.name}))" for site in item.sites]
        subjects = {subject_of(item, site) for site in item.sites} & chain.opened
        starts += [f"({'Turnon' if item.joint == 'knob' else 'Open'} {s})" for s in subjects]
    for step in chain.steps:
        if not isinstance(step, Work) and step.zone is not None:
            regions.append(_zone(f"{step.thing.name}_goal", table, step.zone, 0.0))
    kinds: dict[tuple[bool, str], list[str]] = {(True, stock.table_category): [table]}
    for item in stock.items:
        kinds.setdefault((item.fixed, item.kind), []).append(item.name)
    fixtures, objects = (
        [f"{' '.join(names)} - {kind}" for (fixed, kind), names in kinds.items() if fixed == wanted]
        for wanted in (True, False)
    )
    sections = {
        "domain": ["robosuite"],
        "language": [instruction],
        "regions": regions,
        "fixtures": fixtures,
        "objects": objects,
        "obj_of_interest": list(dict.fromkeys(step.place.name for step in chain.steps)),
        "init": starts,
        "goal": [f"(And {' '.join(_goal(step, table) for step in chain.steps)})"],
    }
    lines = "".join(
        f"\n  (:{name} " + ("\n    " if rows[1:] else "") + "\n    ".join(rows) + ")"
        for name, rows in sections.items()
    )
    return f"(define (problem {stock.problem}){lines})\n".replace(" \n", "\n")


def _zone(name: str, table: str, corners: Array, yaw: float) -> str:
    ranges = " ".join(f"{value:.3f}" for value in corners.ravel())
    return f"({name} (:target {table}) (:ranges (({ranges}))) (:yaw_rotation (({yaw} {yaw}))))"


def _goal(step: Step, table: str) -> str:
    if isinstance(step, Work):
        return f"({step.action.title()} {step.subject})"
    if not step.site:
        place = f"{table}_{step.thing.name}_goal" if step.side else step.place.name
        return f"(On {step.thing.name} {place})"
    relation = "On" if step.site.kind in ("surface", "slope") else "In"
    return f"({relation} {step.thing.name} {step.place.name}_{step.site.name})"
