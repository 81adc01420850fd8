"""Training through the pvg_trainer node."""

from collections.abc import Callable
from pathlib import Path

from skill2real_ros.action import Train
from skill2real_ros.evaluation.remote import private_stack
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.nodes.table import Settings
from skill2real_ros.pvg.loop import TrainingResult
from skill2real_ros.pvg.run_folder import Plan
from skill2real_ros.ros.clients import Action, checked
from skill2real_ros.ros.conversions import read

_DEADLINE = 7 * 24 * 3600.0  # wall seconds


def train_on_stack(
    settings: Settings, plan: Plan, out: Path, resume: bool, report: Callable[[str], None]
) -> TrainingResult:
    Executor(load_memory(settings.memory)).close()
    fields = plan.model_dump(exclude={"format_version"})
    goal = Train.Goal(memory=settings.memory, out=str(out.resolve()), resume=resume, **fields)
    with private_stack(settings) as (stack, node):
        action = Action(node, Train, "pvg/train")
        stack.wait_until(action.ready)
        result = action.run(goal, _DEADLINE, lambda feedback: report(feedback.event))
    return read(checked(result), TrainingResult)
