"""The Brain's machinery as a skill calls it. This Python serves editors, and tests."""

import importlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast
from weakref import WeakKeyDictionary

from skill2real_ros.brain.callbacks import rebound
from skill2real_ros.brain.knowledge import Knowledge
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import read_yaml
from skill2real_ros.core.protocol import Robot
from skill2real_ros.core.types import Vec3
from skill2real_ros.core.verdicts import GoalReport
from skill2real_ros.skill.card import Card
from skill2real_ros.skill.errors import SkillError, error_of
from skill2real_ros.skill.fake import FakeRobot, in_use, robot

if TYPE_CHECKING:  # they are slow to import, and every command reads cards
    from skill2real_ros.brain.orders.production import Production
    from skill2real_ros.brain.world import World


def carry_out(instruction: str) -> None:
    """Read, plan, act and check, with every entry that returns `Knowledge`.

    Raises unless every goal is done.
    """
    from skill2real_ros.brain.forms import is_data, read_orders
    from skill2real_ros.brain.orders.production import Production

    caller = inspect.currentframe()
    assert caller and caller.f_back
    known = _knowledge(caller.f_back.f_globals)
    task = _task()
    try:
        repertoire = Repertoire(known, robot.arms())
        orders = read_orders(instruction) if is_data(instruction) else [GoalReport(instruction)]
        task.production = Production(orders, task.world, repertoire, task.new_world)
        task.production.run()
    except Skill2RealError as error:
        raise error_of(error.code.label, error.message) from None


def known_things() -> list[Thing]:
    """All that this task has seen, in view or not."""
    return _task().world.known


def goals_left() -> list[Goal]:
    """Those of the instruction that are still to be pursued, the present one among them."""
    monitor = (own := _task().production) and own.monitor
    return monitor.goals_left if monitor else []


def take_stock() -> None:
    """Bring the known things up to date with what is in view. It looks again if need be."""
    _task().world.look()


def expect_at(thing: Thing, point: Vec3) -> None:
    """Say where a thing was let go, so that it keeps its identity there."""
    _task().world.expect(thing, point)


def task_world() -> "World":
    """For a test that drives the machinery itself, as is `knowledge_of`."""
    return _task().world


def knowledge_of(entry: ModuleType) -> list[Knowledge]:
    """Of the memory that holds an entry."""
    return _knowledge(vars(entry))


@dataclass
class _Task:
    world: "World"
    production: "Production | None" = None

    def new_world(self) -> "World":
        self.world = type(self.world)(self.world.robot)
        return self.world


class _HostedRobot:
    def __getattr__(self, call: str) -> Any:
        return partial(_hosted, getattr(robot, call))


_tasks: WeakKeyDictionary[FakeRobot, _Task] = WeakKeyDictionary()


def _task() -> _Task:
    from skill2real_ros.brain.world import World

    return _tasks.setdefault(in_use(), _Task(World(cast(Robot, _HostedRobot()))))


def _hosted(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except SkillError as error:
        raise Skill2RealError(ErrorCode[error.code.upper()], error.message) from None


def _knowledge(caller: dict[str, Any]) -> list[Knowledge]:
    """Of the memory that holds the calling module."""
    package, known = caller["__package__"].rpartition(".")[0], []
    for path in sorted(Path(caller["__file__"]).parents[1].glob("*/*.py")):
        name = ".".join(filter(None, (package, path.parent.name, path.stem)))
        function = getattr(importlib.import_module(name), path.stem, None)
        if function and inspect.get_annotations(function, eval_str=True) == {"return": Knowledge}:
            card = read_yaml(Card, path.with_suffix(".yaml"))
            known += [function()] if not card.only_with or card.is_for(robot.names()) else []
    return rebound(known, lambda _, own, __: partial(_hosted, own))
