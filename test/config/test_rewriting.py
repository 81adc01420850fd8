"""Whatever rewrites a user's YAML changes the values that it must, and nothing else."""

import re

import pytest
import yaml
from helpers import CARD, ROOT, refused
from hypothesis import given
from hypothesis import strategies as st
from toy import MEMORY

from skill2real_ros.config import load_cell
from skill2real_ros.config.cell import Mount
from skill2real_ros.config.rewriting import overlaid
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.perception.recognition.catalogue import Item, save_index
from skill2real_ros.transfer.cell_copy import CellCopy

MOUNT = Mount(link="base_link", xyz=(0.9, 1e-5, 0.5), rpy=(-2.0, 0.0, 1.5), uncertainty=(1e-3, 0.0))
HEAD = """# my cell
format_version: 1
robot: ur5e  # the blue one
catalogue: empty
max_force: 0120
workspace: {low: [0.2, -0.4, -0.05], high: [0.8, 0.4, 0.60]}
places:
    010: {center: [0.55, -0.3], size: [0.22, 0.16], depth: 0.05}
"""
POSE = "{link: base_link, xyz: [1, 0, 0.6], rpy: [0, 0, 0]}"
CAMERAS = [
    f"cameras:\n  scene:\n    mount: {POSE}  # by tape\n  # side: later\n  wrist: {{}}\n",
    "cameras:\n  wrist: {}\n  scene:  # no mount yet\n    serial: '01'  # left",
    "cameras: {scene: {serial: '1', }, wrist: {}}  # both\n",
    "cameras:\n  wrist: {}\n  scene:\n    mount:  # unknown\n",
    "cameras:\n  scene:\n    mount:\n      link: a  # base\n      xyz:\n      - 1  # x\n      - 0\n"
    "      - 0.6  # z\n      rpy: [0, 0, 0]\n  # next\n  wrist: {}\n",
    f"cameras:\n  scene: {{mount: &pose {POSE}}}  # shared\n  wrist: {{mount: *pose}}\n",
    f"cameras:\n  wrist: &usual\n    mount: {POSE}  # shared\n  scene:\n    <<: *usual\n",
]


def comments(text):
    return re.findall("#.*", text)


@pytest.mark.parametrize("cameras", CAMERAS, ids=range(len(CAMERAS)))
def test_a_calibrated_cell_differs_only_in_its_mount(tmp_path, cameras):
    source, out = tmp_path / "cell.yaml", tmp_path / "elsewhere" / "new.yaml"
    source.write_text(HEAD + cameras, "utf-8-sig", newline="\r\n")
    CellCopy(str(source), out).write("scene", MOUNT)
    before, text = load_cell(source), out.read_text()
    scene = before.cameras["scene"].model_copy(update={"mount": MOUNT})
    assert load_cell(out) == before.model_copy(
        update={"cameras": before.cameras | {"scene": scene}}
    )
    assert text.startswith(HEAD) and comments(text) == comments(HEAD + cameras)


def test_calibrating_again_loses_no_calibration_and_no_other_cell(tmp_path):
    source, out = tmp_path / "cell.yaml", tmp_path / "elsewhere" / "new.yaml"
    (tmp_path / "arm.yaml").write_text((ROOT / "config/robots/ur5e.yaml").read_text())
    source.write_text(HEAD.replace("ur5e", "arm.yaml") + CAMERAS[0])
    for camera in ("scene", "wrist"):
        CellCopy(str(source), out).write(camera, MOUNT)
    assert load_cell(out).mounts == {"scene": MOUNT, "wrist": MOUNT}
    CellCopy(str(source), source).write("wrist", MOUNT)
    assert load_cell(source).mounts["wrist"] == MOUNT and "# my cell" in source.read_text()
    for text in (out.read_text().replace("0120", "60"), HEAD + CAMERAS[0], "notes"):
        out.write_text(text)
        with refused(ErrorCode.INVALID_ARGUMENT, "did not write it"):
            CellCopy(str(source), out)


def test_tuning_keeps_a_cards_comments():
    card = f"# Mine.\n{CARD}parameters:\n  A:\n    value: a  # measured\n    meaning: m\n"
    card += "    choices: [a, '5e-1']\n"
    memory = MEMORY.with_files({"brain/look.yaml": card})
    [tuned] = memory.tuned("look", {"A": "5e-1"}).values()
    assert tuned == card.replace("value: a", "value: '5e-1'")


def test_teaching_keeps_a_catalogues_comments(tmp_path):
    index = tmp_path / "catalogue.yaml"
    index.write_text("format_version: 1\nsource: me  # and Ann\nobjects: {}\n")
    items = {name: Item(crops="a.webp", size=(0.1, 0.1, 0.1)) for name in ("010", "écrou")}
    save_index(tmp_path, "me", items)
    assert "# and Ann" in index.read_text()
    assert list(yaml.safe_load(index.read_text())["objects"]) == list(items)


KEYS = st.sampled_from("abc")
LEAVES = st.none() | st.integers(0, 9) | st.text("a #:,\n1", max_size=4)
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(LEAVES, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=6
)
DOCUMENTS = st.dictionaries(KEYS, VALUES, min_size=1)


def merged(old, new):
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    return old | {key: merged(old.get(key), value) for key, value in new.items()}


@pytest.mark.parametrize("flow", [False, None, True])
@given(DOCUMENTS, DOCUMENTS)
def test_any_values_can_be_laid_over_any_layout(flow, old, new):
    text = overlaid(f"# first\n{yaml.safe_dump(old, default_flow_style=flow)}# last\n", new)
    assert yaml.safe_load(text) == merged(old, new)
    assert text.startswith("# first\n") and text.endswith("# last\n")
