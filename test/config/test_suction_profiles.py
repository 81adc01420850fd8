import pytest
import yaml
from helpers import ROOT, refused
from own_cell import cell_copy

from skill2real_ros.api import ErrorCode
from skill2real_ros.brain.knowledge import Knowledge
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Goal, Operator
from skill2real_ros.config import load_cell
from skill2real_ros.core.types import ArmInfo, Vec3


def test_a_cell_has_the_cups_signals_and_may_wire_them_otherwise(tmp_path):
    own = {"vacuum": {"gpio": "tool/valve"}}
    cell = load_cell(cell_copy(tmp_path, robot="ur5e_suction", outputs=own))
    assert cell.outputs["vacuum"].gpio == "tool/valve" and cell.inputs["vacuum_switch"].ur_pin == 16


def test_another_signal_on_the_valves_pin_is_refused(tmp_path):
    with refused(ErrorCode.INVALID_FILE, "vacuum and lamp are both on pin 16"):
        load_cell(cell_copy(tmp_path, robot="ur5e_suction", outputs={"lamp": {"ur_pin": 16}}))


@pytest.mark.parametrize(
    ("slip", "words"), [({"diameter": 15}, "write 0.015"), ({"vacuum": 60}, "kPa")]
)
def test_a_wrong_unit_is_named(tmp_path, slip, words):
    profile = yaml.safe_load((ROOT / "config/robots/ur5e_suction.yaml").read_text())
    profile["suction"] |= slip
    (tmp_path / "arm.yaml").write_text(yaml.safe_dump(profile))
    with refused(ErrorCode.INVALID_FILE, words):
        load_cell(cell_copy(tmp_path, robot="arm.yaml"))


def test_a_cup_is_offered_its_operators_and_told_what_needs_jaws():
    kinds = {"held": ["jaws", "gripper", "suction", "pad"], "open": ["jaws"]}
    operators = [Operator(k, [goal], print, requires=k) for goal in kinds for k in kinds[goal]]
    arm = ArmInfo("", Vec3(0, 0, 0), has_jaws=False, has_wrench=True, has_suction=True)
    known = Repertoire([Knowledge(operators=operators)], [arm])
    assert [operator.name for operator in known.operators(Goal("held"))] == ["gripper", "suction"]
    assert known.lack(Goal("open")) == "that takes jaws, and this robot has a suction cup"
