import base64
from contextlib import closing

from helpers import CARD
from toy import CARTON, RUN_TASK, ToyBench, toy_plan

from skill2real_ros.learning.loop import train
from skill2real_ros.learning.roles import Proposal
from skill2real_ros.reporting.page import render
from skill2real_ros.reporting.sources import read_source

PEER = 'def peer() -> None:\n    robot.observe(["overhead"])  # </pre><script>\n'


class Inventor:
    def __init__(self, context):
        pass

    def propose(self, memory, layer, results, trials):
        files = {"brain/peer.py": PEER, "brain/peer.yaml": CARD}
        files["brain/run_task.py"] = f"{RUN_TASK}    peer()\n"
        return None if "peer" in memory.entries else Proposal("me", "peer", "", files, [CARTON])


class Filming(ToyBench):
    def finish(self, video, frames):
        return super().finish(video, frames)[0], f"from {self.attempt.camera}".encode() * video


def test_a_new_skills_code_stands_beside_its_episode_before_and_after(cell, tmp_path):
    bench = Filming(lambda attempt: "not_found" * (attempt.camera != "overhead"))
    plan = toy_plan(tmp_path, scenes=[CARTON], cerebellum_rounds=0, proposer=f"{__name__}:Inventor")
    with closing(bench.stage):
        for resume in (False, True):
            train(bench, cell, plan, tmp_path / "run", resume)
    assert sum(episode.video for _, episode in bench.played) == 2

    html = render([read_source(str(tmp_path / "run"))]).html
    shown = html[html.index("<h3>New skills") : html.index("<h3>Decisions")]
    before, after = (base64.b64encode(b"from " + name).decode() for name in (b"scene", b"overhead"))
    order = ["def peer() -&gt; None:", before, "did not succeed", after, "After:"]
    assert sorted(order, key=shown.index) == order and "<script>" not in html
    assert "No video" in render([read_source(str(tmp_path / "run/memory"))]).html
