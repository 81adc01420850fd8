import json
import re
import shlex

import pytest
import yaml
from helpers import ROOT, in_process
from jsonschema import Draft7Validator

from skill2real_ros.config import load_cell
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.suites.jobs.workcell import load_workcell


@pytest.fixture(scope="module")
def schemas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("schemas")
    assert in_process("init", folder, "--schemas")[0] == 0
    return {file.stem: json.loads(file.read_text()) for file in folder.glob("schemas/*")}


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("robot", ["ur5e", "ur5e_suction", "fr3", "panda"])
@pytest.mark.parametrize(("mount", "cameras"), [("fixed", 1), ("wrist", 1), ("both", 2)])
def test_its_files_load_and_fit_the_schemas_that_they_name(tmp_path, robot, mount, cameras):
    folder = tmp_path / "my: cell"
    assert in_process("init", folder, "--robot", robot, "--mount", mount)[0] == 0
    cell = load_workcell(folder / "job.yaml").cell
    assert cell.robot == robot and len(cell.cameras) == cameras
    assert cell.catalogue == str(folder / "parts") and not load_catalogue(cell.catalogue).items
    for text in (file.read_text() for file in folder.glob("*.yaml")):
        schema = re.match(r"# yaml-language-server: \$schema=(.*)", text)[1]
        Draft7Validator(json.loads((folder / schema).read_text())).validate(yaml.safe_load(text))


def test_a_profile_of_ones_own_is_found_from_the_cell(tmp_path):
    own = tmp_path / "my arm #2.yaml"
    own.write_text((ROOT / "config/robots/fr3.yaml").read_text())
    in_process("init", tmp_path / "cell", "--robot", own)
    assert load_cell(tmp_path / "cell/cell.yaml").profile.is_franka


@pytest.mark.parametrize("name", ["job.yaml", "parts/catalogue.yaml", "schemas/cell.json"])
def test_it_writes_nothing_if_one_of_its_names_is_taken(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    status, result, _ = in_process("init", tmp_path)
    assert status == 2 and name in result["message"]
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_only_the_schemas_are_ever_written_again(tmp_path):
    in_process("init", tmp_path)
    (tmp_path / "cell.yaml").write_text("edited")
    before = contents(tmp_path)
    assert in_process("init", tmp_path)[0] == 2
    assert in_process("init", tmp_path, "--schemas")[0] == 0 and contents(tmp_path) == before


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [("--robot", "ur5", "ur5e"), ("--robot", "panda_wiper", "no gripper"), ("--camera", "x", "x")],
)
def test_a_bad_choice_writes_nothing(tmp_path, option, value, words):
    status, result, _ = in_process("init", tmp_path / "cell", option, value)
    assert status == 2 and words in result["message"] and not any(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["cell", "job", "robot", "camera"])
def test_every_shipped_file_fits_its_schema(schemas, kind):
    Draft7Validator.check_schema(schemas[kind])
    files = list((ROOT / f"config/{kind}s").glob("*.yaml"))
    assert files
    for file in files:
        Draft7Validator(schemas[kind]).validate(yaml.safe_load(file.read_text()))


@pytest.mark.parametrize(
    "slip",
    [
        {"max_forse": 100},
        {"max_force": 5000},
        {"workspace": {"low": [200, 0, 0], "high": [1, 1, 1]}},
        {"places": {"bin": {"center": [0.5], "size": [0.1, 0.1]}}},
    ],
)
def test_a_schema_catches_a_slip_and_explains_each_key(schemas, slip):
    cell = yaml.safe_load((ROOT / "config/cells/tabletop.yaml").read_text())
    assert not Draft7Validator(schemas["cell"]).is_valid(cell | slip)
    assert schemas["cell"]["properties"]["max_force"]["description"].startswith("The force limit")


def test_the_commands_that_it_prints_do_the_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = in_process("init")[1]["next"]
    results = [in_process(*shlex.split(line)[1:]) for line in steps]
    assert [status for status, *_ in results] == [0, 0], results
    assert results[1][1]["success"] and results[1][1]["verdict"] == "done"
