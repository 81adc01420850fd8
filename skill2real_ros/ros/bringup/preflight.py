"""A check that is made before any process starts, and again by skill_executor."""

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.memory.entry import LAYERS
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory
from skill2real_ros.ros.bringup.settings import Settings


def admitted_memory(settings: Settings) -> Memory:
    """On hardware, no code runs that is not frozen, or that is unvalidated unless that is meant."""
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
    if memory.unvalidated and not settings.allow_unvalidated:
        why = (
            f"{settings.memory} {memory.unvalidated}. Have the changes validated with `skill2real "
            "propose` or, if this is meant, give --allow-unvalidated (allow_unvalidated:=true)"
        )
        raise Skill2RealError(ErrorCode.INVALID_MEMORY, why)
    return memory
