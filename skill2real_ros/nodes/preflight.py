"""A check that is made before any process starts, and again by skill_executor."""

from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.memory.entry import LAYERS
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory
from skill2real_ros.nodes.table import Settings


def admitted_memory(settings: Settings) -> Memory:
    """On hardware, no code runs that has not been frozen."""
    memory = load_memory(settings.memory)
    if settings.target != "hardware":
        return memory
    if settings.model or settings.replay or settings.executor == "model":
        raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, "no model writes code for hardware")
    if memory.frozen != set(LAYERS):
        why = (
            f"{settings.memory} is not frozen, which hardware needs; use `skill2real memory freeze`"
        )
        raise Skill2RealError(ErrorCode.INVALID_MEMORY, why)
    return memory
