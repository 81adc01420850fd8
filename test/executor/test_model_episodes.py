"""Models on real episodes. The model is scripted, so these test the machinery and not its wits."""

import json
import re
from contextlib import closing, nullcontext
from textwrap import dedent
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from helpers import BASKET, CARD, memory_of, skill2real
from scripted_model import DONE, TOKENS_IN, act, edit, scripted

from skill2real_ros.cli.explore import explore
from skill2real_ros.config.models import Models
from skill2real_ros.evaluation.diagnosis import HINTS
from skill2real_ros.evaluation.episode import Episode, Job, act_directly
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.evaluation.stage import Stage
from skill2real_ros.executor.staged import model_actor
from skill2real_ros.learning.model_roles import ModelVerifier
from skill2real_ros.learning.roles import Context
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.memory.store import load_memory, save_memory

STOW = """def stow(name: str, container: str) -> None:
    hollow = robot.opening(robot.locate(container).region)
    grasps = robot.grasps(robot.locate(name).region)
    grasp = min(grasps, key=lambda g: 10 * abs(g.depth - 0.025) + g.width)
    robot.grip(grasp.opening)
    robot.move_to(grasp.pose.raised(0.08))
    robot.move_to(grasp.pose, straight=True, speed=0.5)
    robot.grip(0.0)
    height = hollow.top + 0.1
    places = [grasp.pose.position.with_z(height), hollow.center.with_z(height)]
    robot.move_along([grasp.pose.at(place) for place in places])
    robot.move_until(Vec3(0, 0, -1), 0.07, speed=0.3)
    robot.grip(0.08)
"""
STOW_FILES = {"cerebellum/stow.py": STOW, "cerebellum/stow.yaml": CARD}
CALL = 'stow("alphabet soup", "basket")'


@pytest.fixture
def stage(simulator, robot):
    with closing(Stage(simulator, robot)) as stage:
        yield stage


def executor(request):
    if request.stage:
        return DONE
    return act(CALL) if "def stow" in request.facts else DONE | {"status": "give_up"}


def is_photograph(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR).std() > 10


@pytest.mark.end_to_end
def test_the_paper_configuration_learns_from_an_empty_memory(tmp_path):
    def script(request):
        if request.wants == "Change" and "Only files in brain/" in request.facts:
            return edit({"cerebellum/stow.py": STOW + "\n\n"}, "reach down", tasks=[1])
        others = {"Wording": {"hint": "It never moved."}, "Review": {"review": "Narrow."}}
        others |= {"Change": edit(STOW_FILES, "add stow", tasks=[1])}
        return others.get(request.wants) or executor(request)

    small = "--tasks 46 --cerebellum-rounds 1 --brain-rounds 1 --rollouts 1 --proposals 1"
    small += " --max-pairs 6 --curve-states 20 --videos 0 --workers 1"
    with scripted(script) as model, scripted(executor) as judge:
        models = "--model", f"teacher@{model.url}", "--evaluator-model", judge.url
        status, result, said = skill2real(
            "train", "--config", "paper", *small.split(), *models, "--out", tmp_path
        )
    assert (status, result.get("admitted"), result.get("rejected")) == (0, 1, 1), said
    memory = load_memory(tmp_path / "memory")
    admitted, rejected = (r for r in memory.records if r.event in ("admit", "reject"))
    assert (admitted.author, admitted.review) == ("teacher", "Narrow.")
    assert "frozen" in rejected.reason and memory.files == STOW_FILES
    proposing = model.asked("Change")[0]
    assert "It never moved." in proposing.facts and is_photograph(proposing.images[0])

    curve = [json.loads(line) for line in (tmp_path / "curve.jsonl").read_text().splitlines()]
    assert [point["results"][0]["success"] for point in curve] == [False, True, True]
    assert [request.stage for request in judge.requests] == [0, 0, 1]
    tokens = TOKENS_IN * (len(model.requests) + len(judge.requests))
    assert result["model_usage"]["input_tokens"] == tokens and f"{tokens:,} tokens in" in said


def test_after_exploring_a_task_needs_no_model(stage, tmp_path, monkeypatch, capsys):
    body = dedent(STOW.partition("\n")[2]).splitlines()
    attempt = act('name, container = "alphabet soup", "basket"', *body)
    brain = """import re
def run_task(instruction: str) -> None:
    match = re.fullmatch("pick up the (.+) and put it in the (.+)", instruction)
    if not match:
        not_understood(instruction)
    stow(str(match.group(1)), str(match.group(2)))
"""
    entries = STOW_FILES | {"brain/run_task.py": brain, "brain/run_task.yaml": CARD}
    bench = SimpleNamespace(run=lambda jobs, actor: (stage.play(job, actor) for job in jobs))
    monkeypatch.setattr(Rig, "bench", lambda _: nullcontext(bench))  # the tests' own simulator
    monkeypatch.chdir(tmp_path)

    def command(**options):
        with pytest.raises(SystemExit) as ended:
            explore(tasks="46", attempts=1, max_pairs=6, model=model.url, as_json=True, **options)
        return ended.value.code, json.loads(capsys.readouterr().out)

    with scripted(DONE, attempt, DONE, edit(entries)) as model:
        assert command(memory="empty")[1]["error"] == "memory_frozen"
        status, result = command(memory="empty", out=tmp_path / "fork")
        assert (status, result["tasks"][0]["ending"]) == (1, "unsolved")  # its claim was false
        status, result = command(memory=result["memory"])
    assert status == 0 and result["tasks"][0]["ending"] == "learned", result
    assert result["model_usage"]["calls"] == len(model.requests) - 1 == 3  # none in validation
    memory = load_memory(tmp_path / "fork/memory")
    assert memory.files == entries
    assert all(pair.candidate and not pair.parent for pair in memory.records[-1].validation)


@pytest.mark.end_to_end
def test_skill_executor_falls_back_on_its_model_and_shows_it_the_cameras(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_memory(memory_of(stow=STOW), tmp_path / "memory")
    options = "--scene", BASKET, "--memory", tmp_path / "memory", "--via", "ros"
    with scripted(executor) as model:
        status, result, said = skill2real(
            "run", "tidy the soup away", *options, "--model", model.url
        )
    assert (status, result.get("success"), result.get("model_episodes")) == (0, True, 1), said
    before, after = model.requests
    assert len(before.images) == 3 and all(map(is_photograph, before.images + after.images))
    assert before.images[0] != after.images[0] and "alphabet soup" in before.facts
    [folder] = tmp_path.glob("runs/*/model")
    assert (result["model_usage"]["calls"], result["model_usage"]["folder"]) == (2, str(folder))
    assert load_memory(tmp_path / "memory").sha256 == result["memory_sha256"]


def test_an_episode_replays_whatever_the_process_did_before(stage, tmp_path):
    job = Job(memory_of(stow=STOW), Episode(BASKET, 0))

    def play(models, folder):
        actor = model_actor("model", "all", models, CallLog.of_run(tmp_path / folder), 10**6)
        return stage.play(job, actor).record

    with scripted(act(CALL, "return str([robot.state(), robot.objects()])"), DONE) as model:
        first = play(model.models(), "first")
    second = play(Models(replay=str(tmp_path / "first")), "second")
    assert first.success and second.success and first.sim_seconds == second.sim_seconds
    assert first.steps[-1].time != second.steps[-1].time


def test_the_model_verifier_is_told_nothing_hidden_and_can_pass_nothing_on(stage, cell, tmp_path):
    code = "def run_task(instruction: str) -> None:\n    robot.grip(0.0)\n"
    job = Job(memory_of(brain_run_task=code), Episode(BASKET, 0, frames=True))
    rollout = stage.play(job, act_directly)
    evidence = rollout.evidence
    hidden = [x for body in evidence.moments[-1].bodies.values() for x in body.position[:2]]
    hints = [
        f"The can stands at x = {hidden[0]:.3f}.",
        "Go forty centimetres forward.",
        "Mind the cream_cheese.",
        "Aim for BASKET_\N{FULLWIDTH DIGIT ONE}_contain_region.",
        "The hand never went to the alphabet soup.",
    ]
    heard = []
    with scripted(*({"hint": hint} for hint in hints)) as model:
        for number in range(len(hints)):
            context = Context(Plan(models=model.models()), tmp_path / str(number), cell.max_force)
            heard.append(ModelVerifier(context).diagnose(rollout.outcome, evidence))
    assert [diagnosis.hint for diagnosis in heard] == [HINTS[heard[0].cause]] * 4 + hints[4:]

    request = model.requests[0]
    assert request.images == [frame.jpeg for frame in evidence.frames] != []
    secret_names = [name for name in evidence.names if name not in evidence.instruction.split()]
    assert secret_names and not [name for name in secret_names if name in request.facts]
    sent = [float(number) for number in re.findall(r"-?\d+\.\d+", request.text)]
    assert not [x for x in hidden for n in sent if abs(x - n) < 0.001 < abs(x)]
