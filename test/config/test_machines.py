"""A cell's description of a machine, and what the robot makes of it."""

import numpy as np
import pytest
import yaml
from helpers import ROOT, refused

from skill2real_ros.config.cell import load_cell
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.types import Vec3
from skill2real_ros.perception.registration.places import Places
from skill2real_ros.robot.machines import described

CELL = yaml.safe_load((ROOT / "config/cells/shop_mill.yaml").read_text())
DOOR = CELL["machines"]["mill"]["door"]
FLAP = {"pivot": [0.63, 0.27, 0.1], "axis": [0, 1, 0], "angle": 1.5}


def mill(folder, **changes):
    machines = {"mill": CELL["machines"]["mill"] | changes}
    (folder / "cell.yaml").write_text(yaml.safe_dump(CELL | {"machines": machines}))
    return load_cell(folder / "cell.yaml").machines["mill"]


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"start": "busy"}, "machines.mill.start: no output 'busy'"),
        ({"busy": {"bsy": True}}, "Did you mean 'busy'"),
        ({"chuck": "chuk"}, "Did you mean 'chuck'"),
        ({"start": {}}, "one of start and button"),
        ({"button": {"at": [0.5, 0, 0.1]}}, "one of start and button"),
        ({"start": {}, "button": {"at": [0.5, 0, 0.1], "facing": [0, 0, -1]}}, "not downward"),
        ({"door": DOOR | {"slide": None, "hinge": FLAP}}, "take in the door's handle"),
        ({"body": None}, "needs a body"),
        ({"door": DOOR | {"slide": [0.6, 0, 0]}}, "take in the door's handle"),
        ({"door": DOOR | {"slide": [0.001, 0, 0]}}, "must move by"),
        ({"door": DOOR | {"open": {}, "shut": {}}}, "give the input"),
        ({"door": DOOR | {"opener": "lamp"}}, "one of opener and handle"),
        ({"door": DOOR | {"facing": [0, 0, 0]}}, "facing must have a direction"),
    ],
)
def test_a_machine_that_cannot_be_worked_is_refused_by_its_key(tmp_path, changes, why):
    with refused(ErrorCode.INVALID_FILE, why):
        mill(tmp_path, **changes)


def test_a_door_that_opens_clockwise_has_its_axis_turned_over(tmp_path):
    hinge = {"pivot": [0.63, 0.27, 0], "angle": -0.5}
    door = DOOR | {"slide": None, "hinge": hinge, "facing": [0, 1, 0]}
    machine = described("mill", mill(tmp_path, door=door))
    [handle] = machine.handles
    assert (handle.axis.z, handle.travel, machine.bar) == (-1, 0.5, Vec3(0, 0, 1))


def test_a_machine_has_all_within_its_body_but_what_lies_open_in_its_chuck():
    cell = load_cell("shop_mill")
    places = Places(cell.places, cell.machines.values())
    x, y = np.mgrid[0.4:0.6:40j, 0.17:0.37:40j].reshape(2, -1)
    door = np.column_stack([x, y, np.full_like(x, 0.08)])
    part = np.array([[0.5, 0.27, 0.04], [0.51, 0.28, 0.04]])
    beside = np.array([[0.5, 0.0, 0.04]])
    [shut] = places.machinery(np.vstack([door, beside]))
    [opened] = places.machinery(np.vstack([door + np.array([0.2, 0, 0]), part]))
    assert shut[:-1].all() and not shut[-1]
    assert opened[:-2].all() and not opened[-2:].any()
