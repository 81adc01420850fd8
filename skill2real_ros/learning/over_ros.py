"""Training through the pvg_trainer node."""

from pathlib import Path

from skill2real_ros.action import Train
from skill2real_ros.core.files import dump_yaml
from skill2real_ros.evaluation.runners.over_ros import private_stack
from skill2real_ros.executor.executor import Executor
from skill2real_ros.learning.loop import OnProgress, Progress, TrainingResult
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.memory.store import load_memory
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.clients import LoneAction, checked
from skill2real_ros.ros.conversions import read

_DEADLINE = 7 * 24 * 3600.0  # wall seconds


def train_on_stack(
    settings: Settings, plan: Plan, out: Path, resume: bool, on_progress: OnProgress
) -> TrainingResult:
    Executor(load_memory(plan.memory)).close()
    goal = Train.Goal(out=str(out.resolve()), overrides=dump_yaml(plan), resume=resume)
    with private_stack(settings) as (stack, node):
        action = LoneAction(node, Train, "pvg/train")
        stack.wait_until(action.ready)
        action.greet()
        result = action.run(goal, _DEADLINE, lambda feedback: on_progress(read(feedback, Progress)))
    return read(checked(result), TrainingResult)
