import json
import re
import shutil

import numpy as np
import pytest
from helpers import in_process, memory_of, refused

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.diagnosis import Diagnosis
from skill2real_ros.evaluation.episode import Episode, EpisodeRecord
from skill2real_ros.evaluation.result_folder import ResultFolder
from skill2real_ros.learning.run_folder import CurvePoint, FailureVideo, Position, Result, open_run
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.memory.ledger import Pair, Record
from skill2real_ros.reporting.figures import rate
from skill2real_ros.reporting.page import render
from skill2real_ros.reporting.sources import Score, read_source
from skill2real_ros.sim.video import encode_mp4

MARKUP = '"></title></svg></pre><script>window.ran=1</script><img src=x onerror="window.ran=1">'
CAUSES = ["slipped", "missed", "slipped", "hit_rim"]


@pytest.fixture(scope="module")
def film():
    return encode_mp4([np.full((48, 64, 3), (220, 30, 30), np.uint8)] * 10, 10, 64, 48)


def decided(memory, event, code, text=""):
    candidate = memory.with_files({"cerebellum/pick.py": code})
    pairs = [
        Pair(scene=f"t{n % 2}{text}", state=20, placement=1, parent=n < 3, candidate=0 < n < 11)
        for n in range(12)
    ]
    words = {
        key: f"the {key}{text}" for key in ("author", "summary", "diagnosis", "reason", "review")
    }
    record = Record(
        event=event,
        parent_sha256=memory.sha256,
        result_sha256=candidate.sha256,
        changes=memory.changes_to(candidate),
        validation=pairs,
        regression=pairs[1:3],
        **words,
    )
    return (candidate if event == "admit" else memory).with_record(record)


def training(path, successes, film=b"", text="", finished=True):
    """A run of ten tasks and two rounds, with a point on its curve for each of `successes`."""
    memory = memory_of(pick="old = 1\n").fork("trainer")
    memory = decided(
        decided(memory, "reject", "bad = 1\n", text), "admit", f"new = 2{text}\n", text
    )
    plan = Plan(scenes=[f"t{n}" for n in range(10)], cerebellum_rounds=1, brain_rounds=1)
    with open_run(path, plan, resume=False) as folder:
        for rounds, count in successes:
            results = [
                Result(
                    episode=Episode(f"t{n // 2}", 20 + n % 2),
                    instruction=f"put thing {n // 2} away{text}",
                    success=n < count,
                    cause="" if n < count else CAUSES[n % 4],
                )
                for n in range(20)
            ]
            facts = {"memory_sha256": memory.sha256}
            folder.curve.append(CurvePoint(rounds=rounds, episodes=9, results=results, **facts))
        folder.save(Position(2) if finished else Position(1, 2), memory)
        if finished:
            folder.save_result(memory.freeze("trainer"))
        if film:
            (path / "film.mp4").write_bytes(film)
            folder.videos.append(FailureVideo(file="film.mp4", result=results[-1], **facts))
    return path


def evaluation(path, tasks, states, film, text=""):
    """Even states fail."""
    episodes = [Episode(f"libero_90:{t}", s) for t in range(tasks) for s in range(states)]
    path.mkdir()
    folder = ResultFolder(path, episodes)
    for scene, state in ((episode.scene, episode.state) for episode in episodes):
        success = state % 2 == 1
        record = EpisodeRecord(
            **dict.fromkeys(("sim_seconds", "cpu_seconds", "wall_seconds"), 1.0),
            scene=scene,
            state=state,
            placement=0,
            instruction=f"do it{text}",
            success=success,
            claimed=success,
            error="none" if success else "skill_failed",
            message="" if success else f"lost it{text}",
            steps=[],
            diagnosis=None if success else Diagnosis(CAUSES[state // 2 % 4], "hint"),
        )
        folder.add(record, film)
    folder.summary.write_text(json.dumps({"command": f"eval{text}"}))
    return path


def test_a_run_in_progress_is_read_as_far_as_it_goes(tmp_path):
    run = training(tmp_path / "run", [(0, 2), (1, 5), (1, 8)], finished=False)
    (run / "unknown.jsonl").write_text("?")
    with (run / "curve.jsonl").open("a") as file:
        file.write('{"format_version":1,"rou')
    source = read_source(str(run))
    assert source.status == "running or interrupted, after 1 of 2 rounds"
    assert [rate(point.scores).successes for point in source.curve] == [2, 8]
    assert "1 admitted, 1 rejected" in render([source]).html

    shutil.rmtree(run / "checkpoints")
    (run / "curve.jsonl").unlink()
    assert "Nothing measured" in render([read_source(str(run))]).html
    with refused(ErrorCode.INVALID_FILE, "nor a memory"):
        read_source(str(tmp_path))


def test_an_interval_has_width_even_with_one_task_and_no_failure():
    found = rate([Score("t", state, "", True, "") for state in range(10)])
    assert (found.low, found.high) == (pytest.approx(0.025 ** (1 / 10)), 1)


@pytest.mark.slow
def test_a_large_evaluation_is_bounded_and_says_what_it_lacks(tmp_path):
    folder = evaluation(tmp_path / "large", 90, 10, b"film", "x" * 10_000)
    for video in folder.glob("*.mp4"):
        with video.open("r+b") as file:
            file.truncate(1_000_000)
    page = render([read_source(str(folder))])
    assert len(page.html) < 17_000_000 and "450 of 900 episodes" in page.html
    assert "large: 438 of 450 videos of failures" in page.left_out
    assert all(what in page.html for what in page.left_out)
    assert set(re.findall(r"<figcaption><code>(\w+)", page.html)) == set(CAUSES)


def test_a_video_outside_the_run_is_not_embedded(tmp_path):
    run = training(tmp_path / "run", [(0, 2)], b"film")
    (run / "film.mp4").rename(tmp_path / "film.mp4")
    (run / "videos.jsonl").write_text((run / "videos.jsonl").read_text().replace("film", "../film"))
    page = render([read_source(str(run))])
    assert "<video" not in page.html and page.left_out == ["run: 1 of 1 videos of failures"]


@pytest.mark.slow
def test_the_page_in_a_browser(tmp_path, film):
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    folders = [
        training(tmp_path / "full/run", [(0, 4), (1, 10), (2, 16)], film, MARKUP),
        training(tmp_path / "<b>ablated/run", [(0, 4), (1, 6)], finished=False),
        evaluation(tmp_path / "eval", 1, 2, film, MARKUP),
    ]
    status, result, _ = in_process("report", *folders, "starter", "--out", tmp_path / "page.html")
    assert status == 0 and result["left_out"] == []
    address, requests, complaints = (tmp_path / "page.html").as_uri(), [], []

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        # Without the page's own policy, so that only escaping stands between the text and a script.
        for bypass, scheme, width in [(True, "light", 1100), (False, "dark", 360)]:
            size = {"width": width, "height": 800}
            page = browser.new_page(bypass_csp=bypass, color_scheme=scheme, viewport=size)
            page.on("request", lambda request: requests.append(request.url))
            page.on("console", lambda message: complaints.append(message.text))
            page.on("pageerror", lambda error: complaints.append(error))
            page.goto(address)
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")

            assert (
                page.evaluate("window.ran") is None and not page.locator("script, img, b").count()
            )
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.locator(".diff .added").nth(1).inner_text() == f"+new = 2{MARKUP}"
            decision = page.locator(".decision").first
            for word in ("author", "summary", "diagnosis", "reason", "review"):
                assert f"the {word}{MARKUP}" in decision.inner_text()
            assert [decision.locator(kind).count() for kind in (".won", ".lost")] == [8, 1]
            lines = [line.get_attribute("points") for line in page.locator(".chart polyline").all()]
            assert lines == ["0,0.800 1,0.500 2,0.200 ", "0,0.800 1,0.700 "]
            colours = [video.evaluate(PLAY) for video in page.locator("video").all()]
            assert np.allclose(colours, [(220, 30, 30)] * 2, atol=25)
        browser.close()
    assert {url for url in requests if not url.startswith("data:")} == {address}
    assert not complaints


PLAY = """async video => {
    video.scrollIntoView();
    await Promise.race([
        new Promise(done => { video.onended = done; video.play(); }),
        new Promise((_, fail) => setTimeout(() => fail("the video did not play"), 20000)),
    ]);
    const canvas = document.createElement("canvas").getContext("2d");
    canvas.drawImage(video, 0, 0);
    return [...canvas.getImageData(5, 5, 1, 1).data].slice(0, 3);
}"""
