"""An outside Proposer that is held to an experiment's terms."""

import shutil
import subprocess
import sys
from contextlib import closing

import pytest
from helpers import ROOT, in_process, refused
from toy import BOX, CAN, CARTON, MEMORY, ToyBench, Verifier

from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.learning.agents import workbench
from skill2real_ros.learning.agents.allowance import Allowance
from skill2real_ros.learning.roles import Proposal
from skill2real_ros.memory.store import load_memory, save_memory

DEEPER = MEMORY.tuned("pick", {"DEPTH": 0.04})


@pytest.fixture
def workshop(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr(workbench, "RuleVerifier", Verifier)
    monkeypatch.chdir(tmp_path)
    save_memory(MEMORY, tmp_path / "start")
    bench, cell = ToyBench(), load_cell()
    with closing(bench.stage):
        yield workbench.Workshop(bench, lambda _: cell)


def fork(*arguments):
    return in_process("memory", "fork", *arguments)[0]


def attempt(workshop, memory, scene=CARTON, episodes=2):
    tried = workbench.overlaid(load_memory(memory), {})
    return workshop.attempt(tried, workbench.training_episodes([scene], range(episodes)))


def propose(workshop, files=DEEPER):
    with workbench.open_for_changes("mine") as (memory, folder):
        proposal = Proposal("test", "deeper", "", files, [CARTON])
        return workshop.propose(memory, folder, proposal, workbench.Terms())


def test_a_memory_and_its_drafts_share_one_budget_which_the_ledger_notes(workshop, tmp_path):
    assert fork("start", "mine", "--episodes", "30", "--tasks", "46-47") == 0
    assert fork("mine", "draft") == 0 and fork("mine", "richer", "--episodes", "99") == 2
    assert attempt(workshop, "draft")[0].diagnosis.cause == "slipped"
    with refused(ErrorCode.INVALID_ARGUMENT, "not among the experiment's tasks"):
        attempt(workshop, "mine", BOX)
    decided = propose(workshop)
    spent = len(workshop.bench.played)
    assert {episode.scene for _, episode in workshop.bench.played} == {CAN, CARTON}
    assert (decided.records[-1].event, decided.records[-1].episodes_spent) == ("admit", spent)
    assert "30 episodes, 2 tasks" in decided.records[0].summary
    assert workbench.last_decision(decided)["episodes_left"] == 30 - spent

    shutil.rmtree(tmp_path / "state")
    with refused(ErrorCode.BUDGET_SPENT, f"{30 - spent} episodes left"):
        attempt(workshop, "mine", episodes=31 - spent)
    attempt(workshop, "mine", episodes=30 - spent)
    with refused(ErrorCode.BUDGET_SPENT):
        propose(workshop, decided.tuned("pick", {"DEPTH": 0.05}))
    assert len(workshop.bench.played) == 30 and load_memory("mine") == decided
    assert Allowance(decided.freeze("test").fork("test")).left is None


def test_with_no_verifier_there_are_only_outcomes(workshop):
    assert fork("start", "mine", "--verifier", "none") == 0
    assert [(t.success, t.diagnosis) for t in attempt(workshop, "mine")] == [(False, None)] * 2


def test_with_no_governor_whatever_loads_is_admitted(workshop):
    assert fork("start", "mine", "--governor", "none") == 0
    assert propose(workshop, {"cerebellum/pick.py": "def ("}).records[-1].event == "reject"
    assert propose(workshop, MEMORY.tuned("pick", {"DEPTH": 0.0})).records[-1].event == "admit"
    assert not workshop.bench.played


def test_the_papers_experiment_is_set_up_with_the_manual_and_no_code(tmp_path):
    command = [sys.executable, ROOT / "benchmarks/outside_proposer.py", "prepare", tmp_path]
    subprocess.run([*command, "--condition", "no_verifier"], check=True, timeout=120)
    memory = load_memory(tmp_path / "memory")
    assert not memory.files and not memory.experiment.verifier and memory.experiment.governor
    assert (tmp_path / "manual/how-to/propose.md").exists() and not list(tmp_path.rglob("*.py"))
    assert "def pick(" in (tmp_path / "README.md").read_text()
