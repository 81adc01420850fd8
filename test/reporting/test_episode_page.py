import re

from skill2real_ros.core.verdicts import GoalReport, Progress
from skill2real_ros.evaluation.episode import EpisodeRecord
from skill2real_ros.executor.trace import Step
from skill2real_ros.reporting.episode_page import EpisodePage
from skill2real_ros.robot.sights import Label, Picture

MARKUP = '"><script>alert(1)</script>'


def test_the_page_keeps_text_as_text_and_each_step_with_its_goal(tmp_path):
    (video := tmp_path / "a.mp4").write_bytes(b"film" * 3000)
    goals = [GoalReport(MARKUP, "", verdict="unsure", reason=MARKUP), GoalReport("second", "")]
    texts = dict.fromkeys(("scene", "instruction", "message"), MARKUP)
    numbers = dict.fromkeys(("state", "placement", "sim_seconds", "cpu_seconds", "wall_seconds"), 0)
    record = EpisodeRecord(
        **texts,
        **numbers,
        success=True,
        claimed=False,
        verdict="unsure",
        error="skill_failed",
        steps=[Step(0, *[MARKUP] * 4)],
        goals=goals,
    )
    page = EpisodePage(tmp_path)
    for camera in ("early", "between", "late"):
        page.note_sight([Picture(camera, "AAAA" * 900, [Label(MARKUP, 0, 0, 1, 1)])])
    told = [Progress([MARKUP, "second"], n, step) for n, step in [(1, "push"), (-1, "look round")]]
    summary = {"videos": [video], "robot": MARKUP, "memory_sha256": "0"}
    html = page.write(record, told, summary, is_judged=False).read_text()

    assert "<script" not in html and "more characters" not in html
    assert re.findall('alt="(.*?)"', html) == ["early", "late"]
    assert re.findall("2. second|push|look round", html) == ["2. second", "push", "look round"]
    assert "check says" not in html  # its verdict is of another instruction
