"""The manual's examples. The tutorial and the example skill have tests of their own."""

import re
import runpy
import shlex
import tomllib
from contextlib import closing
from textwrap import dedent

import pytest
import yaml
from helpers import ROOT
from toy import CARTON, ToyBench, toy_plan, values
from typer.main import get_command

from skill2real_ros.cli.app import commands
from skill2real_ros.config import load_cell
from skill2real_ros.learning.loop import train
from skill2real_ros.learning.training_config import load_plan
from skill2real_ros.memory.store import load_memory
from skill2real_ros.ros.bringup.settings import NODE_PARAMETERS

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, kind):
    return list(map(dedent, re.findall(f"(?s)```{kind}\n(.*?)```", (ROOT / page).read_text())))


def command_lines(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    typed = [shlex.split(line.rstrip("&"), comments=True) for line in lines]
    return [words[1:] for words in typed if words[:1] == ["skill2real"]]


def test_the_generated_reference_is_current():
    for path, text in runpy.run_path(str(ROOT / "tools/generate_reference.py"))["pages"]().items():
        assert path.read_text() == text, "run `make docs`"


def test_the_index_lists_every_page():
    linked = re.findall(r"\]\((.*?)\)", (ROOT / "docs/README.md").read_text())
    pages = {str(page.relative_to(ROOT / "docs")) for page in ROOT.glob("docs/**/*.md")}
    assert pages == {"README.md", *linked}


def test_the_architecture_has_the_layers_that_are_enforced():
    rules = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    [layers] = [rule["layers"] for rule in rules["contracts"] if rule["type"] == "layers"]
    rows = re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs/architecture.md").read_text())
    assert [row.replace("`", "").replace(",", " |") for row in rows] == layers


def test_the_manual_names_every_node_and_interface():
    source = "".join(path.read_text() for path in ROOT.glob("skill2real_ros/**/*.py"))
    names = set(re.findall(r'"((?:robot|skills|sim|pvg)/\w+)"', source)) | set(NODE_PARAMETERS)
    manual = "".join(page.read_text() for page in PAGES)
    assert len(names) > 20
    assert {name for name in names if f"`{name}`" not in manual} == set()


def test_pages_that_code_and_configuration_name_exist():
    folders = ["skill2real_ros", "config", "launch", "examples", "tools", "benchmarks"]
    files = [f for d in folders for f in (ROOT / d).rglob("*") if f.suffix in (".py", ".yaml")]
    named = {page for file in files for page in re.findall(r"docs/[\w/-]+\.md", file.read_text())}
    assert named and {page for page in named if not (ROOT / page).exists()} == set()


def test_every_command_has_the_options_that_the_manual_gives_it():
    root = get_command(commands())
    examples = [words for page in PAGES for words in command_lines(page)]
    assert len(examples) > 50
    for words in examples:
        command = root
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context(command.name, words)


@every_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            prose = re.sub("(?s)```.*?```", "", target.read_text())
            headings = re.findall(r"(?m)^#+ (.*)", prose.lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], file


@pytest.mark.parametrize("page", ["teach", "find-untaught-objects"])
def test_additions_to_a_cell_load(page, tmp_path):
    cell = yaml.safe_load((ROOT / "config/cells/tabletop.yaml").read_text())
    for addition in map(yaml.safe_load, blocks(f"docs/how-to/{page}.md", "yaml")):
        (tmp_path / "cell.yaml").write_text(yaml.safe_dump(cell | addition))
        assert load_cell(tmp_path / "cell.yaml") != load_cell("tabletop")


def test_the_configuration_of_models_loads(tmp_path):
    (tmp_path / "plan.yaml").write_text(blocks("docs/how-to/language-models.md", "yaml")[0])
    assert load_plan(str(tmp_path / "plan.yaml")).models.verifier.images is False


def test_the_example_proposer_fixes_what_is_too_fast(cell, tmp_path, monkeypatch):
    (tmp_path / "halving.py").write_text(blocks("docs/how-to/train.md", "python")[0])
    monkeypatch.syspath_prepend(tmp_path)
    bench = ToyBench(lambda now: "hit_rim" * (now.scene == CARTON and now.speed > 0.3))
    with closing(bench.stage):
        result = train(
            bench, cell, toy_plan(tmp_path, proposer="halving:Halving"), tmp_path / "out"
        )
    assert values(load_memory(result.memory))["SPEED"] == 0.25
