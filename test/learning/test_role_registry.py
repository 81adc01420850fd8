"""A Proposer is one class: named by its import path, or by one line of the registry."""

import pytest

from skill2real_ros.learning.registry import BUILT_IN, make_roles
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.pvg.roles import Context


class Idle:
    def __init__(self, context):
        self.context = context

    def propose(self, memory, layer, results, trials):
        return None


@pytest.mark.parametrize("name", ["idle", f"{__name__}:Idle"])
def test_a_new_proposer_joins_the_built_in_roles(monkeypatch, tmp_path, name):
    monkeypatch.setitem(BUILT_IN["proposer"], "idle", Idle)
    context = Context(Plan(scenes=["libero_90:46"], proposer=name), tmp_path, 120.0)
    proposer = make_roles(context).proposer
    assert isinstance(proposer, Idle) and proposer.context is context
