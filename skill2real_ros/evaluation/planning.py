"""What the robot would do in a simulated scene."""

from contextlib import closing
from dataclasses import replace
from functools import partial

from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.core.verdicts import Plan
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.staged import model_actor
from skill2real_ros.executor.user import User
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.memory.store import load_memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.suites.registry import load_task
from skill2real_ros.suites.simulator import SuiteSimulator


def plan_episode(rig: Rig, episode: Episode, user: User) -> Plan:
    """The scene is set up as `evaluate` would set it up. The episode must have an instruction."""
    settings, cell = rig.settings, rig.cell(episode.scene)
    load_task(episode.scene).require_state(episode.state)
    episode = episode.under(load_randomization(settings.randomize), "evaluation")
    start = episode.scene, episode.state, episode.placement, episode.time_limit, episode.conditions
    log = CallLog.of_run(settings.out)
    actor = model_actor(
        settings.executor, settings.recall, settings.models(), log, settings.max_tokens
    )
    if actor:
        log.require_own()
    with Executor(load_memory(settings.memory)) as executor:
        if rig.via == "direct":
            with closing(SuiteSimulator.of(cell, episode.scene)) as simulator:
                robot = DrivenRobot(simulator, cell)
                simulator.reset(*start)
                plan = actor.plan if actor else Executor.plan
                return user.plan(partial(plan, executor, robot, episode.instruction))

    from skill2real_ros.evaluation.runners.over_ros import RemoteWorld, private_stack
    from skill2real_ros.ros.interfaces.skills import SkillsClient

    with private_stack(replace(settings, target="twin" if rig.via == "twin" else "sim")) as stack:
        _, node = stack
        world, skills = RemoteWorld(node), SkillsClient(node)
        skills.memory_sha256()  # whose answer shows that the nodes have met ours
        world.reset(*start)
        return user.plan(partial(skills.plan, episode.instruction))
