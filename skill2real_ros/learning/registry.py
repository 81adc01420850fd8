"""Who plays each role in a run: a built-in by its name, or a user's class by import path."""

import pkgutil
from dataclasses import dataclass
from typing import Any

from skill2real_ros.config.models import Role
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.evaluation.episode import Actor, act_directly
from skill2real_ros.executor.staged import model_actor
from skill2real_ros.learning.governor.paired import NoGovernor, PairedGovernor
from skill2real_ros.learning.model_roles import ModelGovernor, ModelVerifier
from skill2real_ros.learning.proposers.model import ModelProposer
from skill2real_ros.learning.proposers.search import SearchProposer
from skill2real_ros.learning.roles import Context, Governor, Proposer, Verifier
from skill2real_ros.learning.verifier import NoVerifier, RuleVerifier
from skill2real_ros.llm.calls import CallLog

BUILT_IN: dict[str, dict[str, type]] = {
    "proposer": {"search": SearchProposer, "model": ModelProposer},
    "verifier": {"rules": RuleVerifier, "model": ModelVerifier, "none": NoVerifier},
    "governor": {"paired": PairedGovernor, "model": ModelGovernor, "none": NoGovernor},
}
_METHODS = {"proposer": "propose", "verifier": "diagnose", "governor": "judge"}


@dataclass(frozen=True)
class Roles:
    proposer: Proposer
    verifier: Verifier
    governor: Governor
    actor: Actor  # carries out training and validation episodes
    evaluator: Actor  # and those of the learning curve


def make_roles(context: Context) -> Roles:
    proposer, verifier, governor = (_make(role, context) for role in _METHODS)
    return Roles(
        proposer, verifier, governor, _actor("executor", context), _actor("evaluator", context)
    )


def _actor(role: Role, context: Context) -> Actor:
    plan, log = context.plan, CallLog.of_run(context.folder)
    # With no model of its own, a checkpoint is measured as the episodes were run.
    models = plan.models.model_copy(
        update={"evaluator": plan.models.evaluator or plan.models.executor}
    )
    actor = model_actor(plan.executor, plan.recall, models, log, plan.budget.tokens, role)
    return actor or act_directly


def _make(role: str, context: Context) -> Any:
    name = getattr(context.plan, role)
    if name in BUILT_IN[role]:
        return BUILT_IN[role][name](context)
    if ":" not in name:
        raise unknown_name(
            ErrorCode.INVALID_ARGUMENT, role, name, [*BUILT_IN[role], "MODULE:CLASS"]
        )
    try:
        kind = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise invalid(f"cannot import the {role} {name}: {error}") from None
    if not callable(getattr(kind, _METHODS[role], None)):
        raise invalid(f"{name} is no {role}: it has no method {_METHODS[role]}")
    return kind(context)
