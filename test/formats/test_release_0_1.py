"""What release 0.1 stored still opens, whole. Never edit these files, nor write them anew.

release_0.1/ has what that release wrote, and what users wrote for it. release_0.1.json has the
values that it read from them. Memories have tests of their own.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import ANY

import pytest
import yaml
from helpers import BASKET, refused
from toy import ToyBench, events, values

from skill2real_ros.config import load_cell
from skill2real_ros.config.models import Models, load_model
from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.files import Schema
from skill2real_ros.core.journal import Journal
from skill2real_ros.evaluation.episode import EpisodeRecord
from skill2real_ros.learning.loop import setup_sha256, train
from skill2real_ros.learning.run_folder import RunFolder
from skill2real_ros.learning.training_config import load_plan
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.llm.client import Client
from skill2real_ros.llm.prompt import Picture
from skill2real_ros.memory.store import load_memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.reporting.sources import read_source
from skill2real_ros.suites.jobs.schema import read_job
from skill2real_ros.suites.registry import load_task
from skill2real_ros.transfer.commissioning import Commissioning, Terms
from skill2real_ros.transfer.records import journals

STORED = Path(__file__).with_name("release_0.1")
READ = json.loads(Path(__file__).with_name("release_0.1.json").read_text("utf-8"))


def plain(model):
    return json.loads(model.model_dump_json().replace(f"{STORED}/", ""))


def known(now, then):
    """`now` without the keys that came later."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: known(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(known, now, then))
    return now


def assert_whole(journal):
    lines = list(map(json.loads, journal.path.read_text().splitlines()))
    assert lines and known(list(map(plain, journal.read())), lines) == lines


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("cell", load_cell),  # with its robot profile, camera profile and residual
        ("two_arms", load_cell),
        ("job", lambda path: read_job(Path(path))),
        ("model", load_model),
        ("plan", load_plan),
        ("randomization", load_randomization),
    ],
)
def test_a_file_of_settings_has_the_same_values(name, read):
    assert known(plain(read(f"{STORED}/{name}.yaml")), READ[name]) == READ[name]


def test_a_randomisation_draws_the_same_conditions():
    draw = load_randomization(STORED / "randomization.yaml").draw("training", BASKET, 3, 2)
    assert known(plain(draw), READ["draw"]) == READ["draw"]


def test_a_catalogue_has_the_same_objects_and_hash():
    def summed(array):
        return [list(array.shape), round(float(array.astype(float).sum()), 3)]

    catalogue = load_catalogue(STORED / "parts")
    found = {
        "sha256": catalogue.sha256,
        "source": catalogue.source,
        "items": {name: plain(item) for name, item in catalogue.items.items()},
        "crops": {name: list(map(summed, catalogue.crops(name))) for name in catalogue.items},
        "plans": {
            name: [[summed(view.heights), summed(view.color), view.up] for view in views]
            for name, views in catalogue.plans.items()
        },
        "points": {
            name: {link: summed(points) for link, points in shape.points.items()}
            for name, shape in catalogue.shapes.items()
        },
    }
    assert known(found, READ["catalogue"]) == READ["catalogue"]


def test_cells_and_tasks_have_the_hashes_that_runs_pinned(monkeypatch):
    monkeypatch.chdir(STORED)
    cells, tasks = READ["shipped cells"], READ["tasks"]
    assert {name: setup_sha256(load_cell(name)) for name in cells} == cells
    assert {scene: load_task(scene).sha256 for scene in tasks} == tasks


def test_an_interrupted_run_ends_as_it_would_have_and_repeats_no_episode(tmp_path):
    run, bench = shutil.copytree(STORED / "run", tmp_path / "run"), ToyBench()
    before, expected = (run / "trials.jsonl").read_text(), READ["resumed run"]
    with closing(bench.stage):
        cell, plan = load_cell(STORED / "cell.yaml"), load_plan(str(run / "plan.yaml"))
        result = train(bench, cell, plan, run, resume=True)
    memory, curve = load_memory(result.memory), RunFolder(run).curve.read()
    assert expected | {"episodes": ANY} == {  # how many a Governor spends is its own affair
        "admitted": result.admitted,
        "rejected": result.rejected,
        "episodes": result.episodes,
        "values": values(memory),
        "events": events(memory),
        "curve": [[episode.success for episode in point.results] for point in curve],
    }
    after = (run / "trials.jsonl").read_text()
    assert after.startswith(before)
    rows = list(map(json.loads, after.splitlines()))
    assert len({(row["memory_sha256"], str(row["trial"]["episode"])) for row in rows}) == len(rows)
    assert memory.ledger.startswith((STORED / "run/checkpoints/1/ledger.jsonl").read_text())


def test_a_finished_run_has_its_plan_curve_and_videos():
    folder = RunFolder(STORED / "finished_run")
    plan = yaml.safe_load(folder.plan.read_text())
    assert known(plain(load_plan(str(folder.plan))), plan) == plan
    assert_whole(folder.curve)
    assert_whole(folder.videos)
    source = read_source(str(folder.path))
    assert (source.status, source.facts["Memory"]) == ("finished", READ["memory_sha256"])
    assert [score.video.read_bytes() for score in source.scores] == [b"film"]


def test_an_evaluation_has_its_episodes_summary_and_videos():
    folder = STORED / "evaluation"
    assert_whole(Journal(EpisodeRecord, folder / "episodes.jsonl"))
    source, summary = read_source(str(folder)), json.loads((folder / "summary.json").read_text())
    assert [(score.cause, score.video.name) for score in source.scores] == [
        ("", "libero_90-46-state-0.mp4"),
        ("gave_up", "libero_90-47-state-0.mp4"),
    ]
    assert source.status == "finished" and len(source.facts) == 11
    assert set(source.facts.values()) <= set(map(str, summary.values()))


class Answer(Schema):
    word: str


def test_recorded_calls_are_counted_and_replayed(tmp_path):
    calls = list(map(plain, CallLog.recorded(str(STORED / "calls")).read()))
    assert known(calls, READ["calls"]) == READ["calls"]
    models = Models(prompts="prompts", replay="calls").anchored(STORED)
    client = Client("verifier", models, CallLog.of_run(tmp_path), 1000)
    pictures = [Picture("The scene:", b"\xff\xd8")]
    assert client.ask(["verifier"], {"Question": "Held?"}, Answer, pictures).word == "yes"
    with refused(ErrorCode.MODEL_FAILED, "HTTP 500"):
        client.ask(["verifier"], {"Question": "Again?"}, Answer)


def test_commissioning_has_its_trials_and_asks_for_no_stage_that_was_passed(cell, tmp_path):
    folder = shutil.copytree(STORED / "commissioning", tmp_path / "commissioning")
    for journal in journals(folder):
        assert_whole(journal)
    skills = SimpleNamespace(memory_sha256=lambda: READ["memory_sha256"])
    target, operator = (
        SimpleNamespace(cell=cell, skills=skills),
        SimpleNamespace(confirm=pytest.fail),
    )
    stages = Commissioning(target, operator, folder, Terms(1, 2), print).run(until="task")
    assert [stage.passed for stage in stages] == [True, True, True, False]
