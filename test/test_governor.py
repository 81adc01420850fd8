"""The Governor's rules, on scripted results. test_nodes.py runs the whole loop on real episodes."""

import numpy as np
import pytest

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.memory.store import load_memory
from skill2real_ros.pvg.governor import Governor
from skill2real_ros.pvg.loop import Sampler
from skill2real_ros.pvg.proposal import Proposal
from skill2real_ros.pvg.trials import Trial
from skill2real_ros.sim.tasks import load_task

PARENT = load_memory("starter").fork("test")
TUNED = PARENT.tuned("pick", {"LIFT_HEIGHT": 0.15})
PICK = PARENT.files["cerebellum/pick.py"]
REGRESSION_SET = [Episode("old", state) for state in range(10)]


class Script:
    """Stands in for episodes: `succeeds(is_candidate, episode)` says how each one ends."""

    def __init__(self, succeeds, unsafe=lambda *_: False):
        self.succeeds, self.unsafe = succeeds, unsafe

    def run(self, memory, episodes):
        new = memory.sha256 != PARENT.sha256
        ran = frozenset({"pick"})
        return [Trial(e, self.succeeds(new, e), self.unsafe(new, e), None, ran) for e in episodes]


def review(script, files=TUNED, parent=PARENT):
    governor = Governor(script, lambda scene, _, n: Episode(scene, n), 60, "catalogue")
    proposal = Proposal("test", "a change", "a cause", files, ["new"])
    return governor.review(parent, proposal, "cerebellum", REGRESSION_SET)


def better(is_candidate, episode):
    return is_candidate or episode.scene == "old"


def better_but_forgetful(is_candidate, episode):
    return (not is_candidate or episode.state > 2) if episode.scene == "old" else is_candidate


def test_a_clear_gain_is_admitted_early_and_recorded():
    memory = review(Script(better))
    record = memory.records[-1]
    assert record.event == "admit" and record.result_sha256 == memory.sha256 != PARENT.sha256
    assert (len(record.validation), len(record.regression)) == (8, 10)
    assert list(record.changes) == ["cerebellum/pick.yaml"]


@pytest.mark.parametrize(
    ("script", "files", "reason"),
    [
        (Script(lambda *_: True), TUNED, "no supported gain"),
        (Script(lambda new, _: not new), TUNED, "no supported gain"),
        (Script(better_but_forgetful), TUNED, "regression"),
        (Script(better, lambda new, e: new and e.state == 7), TUNED, "unsafe"),
        (Script(better), {"brain/find.py": PARENT.files["brain/find.py"] + "\n"}, "wrong layer"),
        (Script(better), {"cerebellum/pick.py": PICK + "def spare() -> None: ...\n"}, "untested"),
        (Script(better), {"cerebellum/pick.py": PICK.replace(".grip", ".squeeze")}, "squeeze"),
    ],
    ids=range(7),
)
def test_refusals_leave_the_parent_and_give_the_reason(script, files, reason):
    memory = review(script, files)
    assert memory.sha256 == PARENT.sha256
    assert memory.records[-1].event == "reject" and reason in memory.records[-1].reason


def test_a_frozen_layer_is_refused():
    memory = review(Script(better), parent=PARENT.freeze("test", ["cerebellum"]))
    assert "frozen" in memory.records[-1].reason


def test_luck_alone_rarely_gets_a_change_admitted():
    rng = np.random.default_rng(0)
    coin = Script(lambda _, episode: episode.scene == "old" or bool(rng.random() < 0.5))
    events = [review(coin).records[-1].event for _ in range(60)]
    assert events.count("admit") <= 5


def test_training_and_validation_keep_to_their_own_states():
    scene = "libero_90:46"
    sampler = Sampler({scene: load_task(scene)}, seed=0)
    training = [sampler.training(scene, number) for number in range(100)]
    validation = [sampler.validation(scene, hash_, n) for hash_ in "ab" for n in range(50)]
    assert {episode.state for episode in training} == set(range(20))
    assert {episode.state for episode in validation} == set(range(20, 30))
    assert all(episode.placement for episode in validation)
    assert len({*training, *validation}) == 200
