import pytest
from helpers import CARD, ROOT, refused

from skill2real_ros.api import ErrorCode
from skill2real_ros.config import load_cell
from skill2real_ros.config.job import read_job
from skill2real_ros.config.profile import Profile
from skill2real_ros.files import load_yaml, read_yaml
from skill2real_ros.memory.entry import Card
from skill2real_ros.randomization import load_randomization

FILES = {
    "config/cells/tabletop.yaml": (load_cell, "depth", "dpeth"),
    "config/cells/robosuite_pair.yaml": (load_cell, "xyz", "XYZ"),
    "config/robots/ur5e.yaml": (lambda path: read_yaml(Profile, path), "tool_speed", "tool-speed"),
    "config/randomization.yaml": (
        lambda path: load_randomization(str(path)),
        "friction",
        "frction",
    ),
    "config/jobs/tabletop.yaml": (lambda path: read_job(path).tasks, "goals", "goal"),
    "memories/default/cerebellum/take.yaml": (lambda path: read_yaml(Card, path), "range", "rnage"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_survives_a_windows_editor_and_a_misspelt_key_names_its_neighbour(name, tmp_path):
    (read, key, slip), text = FILES[name], (ROOT / name).read_text()
    path = tmp_path / "My file.yaml"
    path.write_text("---\r\n" + text.replace("\n", "  \r\n").rstrip(), "utf-8-sig")
    assert read(path) == read(ROOT / name)
    path.write_text(text.replace(f"{key}:", f"{slip}:", 1))
    with refused(ErrorCode.INVALID_FILE, f"My file.yaml.*Did you mean '{key}'"):
        read(path)


def test_a_key_given_twice_is_refused_unless_both_agree():
    assert load_yaml(CARD + "rule: r\n", "card")["rule"] == "r"
    with refused(ErrorCode.INVALID_FILE, "card: 'rule' is given twice, on lines 1 and 4"):
        load_yaml(CARD + "rule: another\n", "card")
    assert load_yaml("a: &a {x: 1}\nb: {<<: *a, x: 2}", "merged")["b"] == {"x": 2}


@pytest.mark.parametrize(
    "text",
    [
        "&a [*a]",
        "k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(12)),
    ],
)
def test_aliases_cannot_make_a_small_file_endless(text):
    with refused(ErrorCode.INVALID_FILE, "over 500,000 values"):
        load_yaml(text, "bomb")
