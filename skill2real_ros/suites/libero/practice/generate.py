"""Drawing a practice task from a seed, as BDDL."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.suites.libero.practice.free_wording import FreeSpeaker
from skill2real_ros.suites.libero.practice.goals import Chain, Step, Work, subject_of
from skill2real_ros.suites.libero.practice.held_out import has_held_out_goal, is_held_out
from skill2real_ros.suites.libero.practice.layout import PLAY, shuffled, swings_out_of_reach
from skill2real_ros.suites.libero.practice.mixing import MixedChain, mixed, play_of, stacked
from skill2real_ros.suites.libero.practice.stock import Stock, stock_of
from skill2real_ros.suites.libero.practice.wording import Speaker, UnnamableError
from skill2real_ros.suites.libero.scene import LiberoTask
from skill2real_ros.suites.libero.suite import TRAINING, LiberoSuite

_SCENE_DRAWS = 10
_DRAWS = 150  # in each scene
_MIXES = 5  # times as many scenes, since more of the mixed ones have no room
_AJAR = 0.5  # how often a fixture starts open or on
_BLOCKED = 0.3  # and how often things may stand before one that is shut


@dataclass(frozen=True)
class Drawn:
    bddl: str
    dropped: int  # draws before it that had the scene and goal of a held-out task


def draw(
    scenes: Sequence[LiberoTask], goals: tuple[int, int], seed: int, mix: bool = False
) -> Drawn:
    """`goals` are the fewest and most. A task with one is worded plainly, unless scenes `mix`.

    Stored runs and ledgers name tasks by their seeds, so a seed must always give the same task.
    """
    random, dropped = Random(f"{goals} {seed}"), 0
    stocks, count = ([stock_of(s) for s in scenes], random.randint(*goals)) if mix else ([], 0)
    for _ in range(_SCENE_DRAWS * (_MIXES if mix else 1)):
        if mix:
            stock = mixed(stocks, random)
        else:
            stock, count = stock_of(random.choice(scenes)), random.randint(*goals)
        for _ in range(_DRAWS // (_MIXES if mix else 1)):
            if bddl := _attempt(stock, count, random, mix):
                if not (is_held_out(bddl) or (mix and has_held_out_goal(bddl))):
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
def shipped(goals: tuple[int, int], seed: int, mix: bool) -> str:
    return draw(libero_scenes(), goals, seed, mix).bddl


def _attempt(stock: Stock, count: int, random: Random, mix: bool) -> str:
    opened, blocked = set(), set()
    for item in stock.items:
        if item.joint != "none" and random.random() < _AJAR:
            drawers = [site for site in item.sites if site.kind == "drawer"]
            opened.add(subject_of(item, random.choice(drawers) if drawers else None))
        elif item.joint != "none" and item.front and random.random() < _BLOCKED:
            blocked.add(item.name)
    stock = stacked(stock, opened, random) if mix else stock
    if not (layout := shuffled(stock, random, blocked)):
        return ""
    if any(name in opened and swings_out_of_reach(stock, s) for name, s in layout.items()):
        return ""
    if mix and any(s.turned and s.item.front == (-1, 0) for s in layout.values()):
        return ""  # its back is to the robot
    chain = (MixedChain if mix else Chain)(stock, layout, opened)
    for _ in range(2 * count):
        if len(chain.steps) < count and not chain.grow(random, count):
            break
    if len(chain.steps) != count:
        return ""
    try:
        speaker = FreeSpeaker(chain, random, False) if mix else Speaker(chain, random, count == 1)
        return _bddl(chain, speaker.instruction(), mix)
    except UnnamableError:
        return ""


def _bddl(chain: Chain, instruction: str, askew: bool) -> str:
    stock, table = chain.stock, chain.stock.table
    regions, starts = [], []
    for name, stand in chain.layout.items():
        yaw = round((stand.item.yaw + math.pi * stand.turned) % math.tau, 6)
        corners, play = np.add(stand.spot, [[-PLAY], [PLAY]]), askew * play_of(stand.item)
        regions.append(_zone(f"{name}_start", table, corners, yaw, play))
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


def _zone(name: str, table: str, corners: Array, yaw: float, play: float = 0.0) -> str:
    ranges = " ".join(f"{value:.3f}" for value in corners.ravel())
    turns = f"{round(yaw - play, 6)} {round(yaw + play, 6)}"
    return f"({name} (:target {table}) (:ranges (({ranges}))) (:yaw_rotation (({turns}))))"


def _goal(step: Step, table: str) -> str:
    if isinstance(step, Work):
        return f"({step.action.title()} {step.subject})"
    relation, thing, place = step.words
    return f"({relation.title()} {thing} {f'{table}_{thing}_goal' if step.side else place})"
