import pytest
from helpers import CARD, ROOT, refused

from skill2real_ros.api import ErrorCode
from skill2real_ros.config import load_cell
from skill2real_ros.config.profile import Profile
from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.core.files import dump_yaml, load_yaml, parse_yaml, read_yaml
from skill2real_ros.skill.card import Card
from skill2real_ros.suites.jobs.schema import job_schema, read_job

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


NAMES = (
    "010 1.1 1.10 4711_01 no on null true 2024-01-02 2024-13-45 12:30 1e3 0x1F .5 = écrou".split()
)


def test_names_stay_as_typed_and_survive_a_write():
    parts = "".join(f"  {name}: {{box: [1, 1, 1], synonyms: [{name}]}}\n" for name in NAMES)
    text = f"""format_version: 1
cell: 010
scatter: {{low: [0, 0], high: [1, 1]}}
tasks: {{no: {{instruction: 1.10, goals: {{010: on}}, draw: {{a: [{", ".join(NAMES)}]}}}}}}
parts:\n{parts}"""
    job = parse_yaml(job_schema(), text, "job")
    assert {name: part.synonyms for name, part in job.parts.items()} == {n: [n] for n in NAMES}
    task = job.tasks["no"]
    assert (job.cell, task.instruction, task.goals) == ("010", "1.10", {"010": "on"})
    assert task.draw == {"a": NAMES}
    assert parse_yaml(job_schema(), dump_yaml(job), "copy") == job


def cell_with(folder, line):
    text = (ROOT / "config/cells/libero.yaml").read_text().replace("max_force: 120.0", line)
    text = text.replace("format_version: 1", "format_version: '1'")
    (folder / "cell.yaml").write_text(text.replace("scene: {}", "scene: {serial: 012345}"))
    return load_cell(folder / "cell.yaml")


@pytest.mark.parametrize("typed", ["0120", "120.", "1.2e2", "12E1", "+120", "'120'", "!!float 120"])
def test_numbers_are_decimal_and_flags_are_flags(tmp_path, typed):
    arguments = "driver_arguments: {a: 010, b: 1.10, c: yes}"
    cell = cell_with(tmp_path, f"max_force: {typed}\nwrench: no\n{arguments}")
    assert (cell.max_force, cell.profile.wrench_topic) == (120, "")
    assert cell.cameras["scene"].serial == "012345"
    assert cell.driver_arguments == {"a": "010", "b": "1.10", "c": True}


@pytest.mark.parametrize("typed", ["yes", "true", "on", "2:00", "120 N", "120,5"])
def test_what_is_no_number_is_refused(tmp_path, typed):
    with refused(ErrorCode.INVALID_FILE, f"max_force: .*number, not '{typed}'"):
        cell_with(tmp_path, f"max_force: {typed}")


@pytest.mark.parametrize(
    ("typed", "value", "allowed"),
    [
        ("value: 5e-1, range: [1e-1, 1e0]", 0.5, (0.1, 1.0)),
        ("value: 010, range: [0, 020]", 10, (0, 20)),
        ("value: 1e-3, choices: [1e-3, 2e-3]", 0.001, [0.001, 0.002]),
        ("value: '1e-3', choices: ['1e-3', '08']", "1e-3", ["1e-3", "08"]),
        ("value: no, choices: [yes, no]", False, [True, False]),
        ("value: on, choices: [in, on]", "on", ["in", "on"]),
    ],
)
def test_a_cards_values_are_what_they_look_like(typed, value, allowed):
    card = parse_yaml(Card, f"{CARD}parameters: {{P: {{{typed}, meaning: 1.10}}}}", "card")
    for own in (card, parse_yaml(Card, dump_yaml(card), "copy")):
        parameter = own.parameters["P"]
        found = (parameter.value, parameter.range or parameter.choices, parameter.meaning)
        assert repr(found) == repr((value, allowed, "1.10"))


def test_with_no_schema_nothing_typed_is_lost():
    text = "{010: 1.10, a: [no, 7, 0.5, true, null]}"
    assert load_yaml(text, "any") == {"010": "1.10", "a": ["no", 7, 0.5, True, None]}
