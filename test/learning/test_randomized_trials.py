from toy import CARTON, MEMORY, ToyBench, Verifier

from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.learning.governor.decision import Court
from skill2real_ros.learning.governor.paired import PairedGovernor
from skill2real_ros.learning.roles import Context, Proposal, Trials
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.training_config import Plan

SHIPPED = load_randomization("randomization")


def test_the_governor_validates_under_it_and_no_proposer_sees_the_draw():
    parent = MEMORY.fork("test")
    bench = ToyBench()
    trials = Trials(bench, Verifier(), 100.0, randomization=SHIPPED)
    court = Court(PairedGovernor(Context(Plan(), None, 100.0)), trials, Sampler(), "catalogue")
    proposal = Proposal(
        "test", "a change", "a cause", parent.tuned("pick", {"DEPTH": 0.04}), [CARTON]
    )
    record = court.decide(parent, proposal, "cerebellum", []).records[-1]
    draws = [episode.conditions for _, episode in bench.played]
    assert record.randomization == SHIPPED and all(draws)
    assert draws[::2] == draws[1::2] and len(set(draws)) == len(record.validation)
    assert trials.run(parent, [Sampler().training(CARTON, 0)])[0].episode.conditions is None
