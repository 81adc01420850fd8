"""The runner of the benchmarks, and the pages that are drawn from their results."""

import inspect
import json
import shlex
from contextlib import contextmanager
from types import SimpleNamespace

import episodes
import pro_long
import pytest
import redraw
import run
import stored
from drawings.markdown import BLOCKS, is_earlier
from drawings.plots import PLOTS
from registry import BENCHMARKS, Benchmark, data

from skill2real_ros.evaluation.episode import EpisodeRecord
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings

SMALL = Benchmark("small", "small.py", 1, "--states 1", "--states 9", 9)


def test_the_pages_agree_with_the_stored_results():
    stale = [path.name for path, text in redraw.drawn().items() if path.read_text() != text]
    assert not stale, "run `python benchmarks/redraw.py`"


def test_every_stored_result_has_a_benchmark_and_is_on_a_page():
    shown = {name for page in redraw.PAGES for name in redraw.MARKERS.findall(page.read_text())}
    drawings = [*(BLOCKS[name] for name in shown), *PLOTS.values()]
    read = {name for drawing in drawings for name in inspect.signature(drawing).parameters}
    assert shown == set(BLOCKS)
    assert read == {path.stem for path in stored.RESULTS.iterdir()}
    assert read == {own.name for own in BENCHMARKS} | {pro_long.LEDGER}
    assert all((run.SCRIPTS / own.command(False)[0]).is_file() for own in BENCHMARKS)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "RESULTS", tmp_path / "results")
    monkeypatch.setattr(stored, "RUNS", tmp_path / "runs")
    monkeypatch.setenv(stored.NAME_VARIABLE, "small")
    return tmp_path


def store(full=False, **changes):
    stamp = stored.setup() | {"command": shlex.join(SMALL.command(full))} | changes
    stored.write("small", {"measured": stamp})
    return stored.load("small")


def test_a_result_is_current_only_for_its_own_code_memories_and_size(scratch):
    assert not run.is_current(SMALL, False)
    assert not is_earlier(store())
    assert run.is_current(SMALL, False) and not run.is_current(SMALL, True)
    store(full=True)
    assert run.is_current(SMALL, False) and run.is_current(SMALL, True)
    store(host=stored.setup()["host"] + "0")
    assert not run.is_current(SMALL, False)
    assert is_earlier(store(memories=stored.memories() | {"default": "0" * 64}))
    assert not run.is_current(SMALL, False)


def test_the_list_says_why_each_is_skipped(scratch, monkeypatch, capsys):
    others = [
        Benchmark("secret", "a.py", 2, named="it is held out"),
        Benchmark("foreign", "b.py", 4, needs=(data("absent", "scans"),)),
    ]
    monkeypatch.setattr(run, "BENCHMARKS", [SMALL, *others])
    assert run.main(["--list", "--full"]) == 0
    said = capsys.readouterr().out
    assert "only when named: it is held out" in said and "no runs/data/absent (scans)" in said
    assert "1 to run, in about 9 core-minutes" in said
    with pytest.raises(SystemExit):
        run.main(["smal"])
    assert "try small" in capsys.readouterr().err


def test_a_script_that_fails_is_reported_and_the_next_still_runs(scratch, monkeypatch, capsys):
    (scratch / "bad.py").write_text("raise SystemExit('no camera')")
    (scratch / "small.py").write_text("import sys; print(sys.argv[1:])")
    monkeypatch.setattr(run, "SCRIPTS", scratch)
    monkeypatch.setattr(run, "BENCHMARKS", [Benchmark("bad", "bad.py", 1), SMALL])
    assert run.main([]) == 1
    assert "no camera" in capsys.readouterr().out
    assert "['--states', '1']" in (stored.workplace(False) / "small.log").read_text()


@pytest.fixture
def bench(scratch, monkeypatch):
    """Even seeds succeed. It is killed once it has played `lasts` episodes in all."""

    def play(jobs):
        for _, episode in jobs:
            if len(own.played) == own.lasts:
                raise KeyboardInterrupt
            own.played.append(episode.state)
            words = dict.fromkeys(("instruction", "message"), "the secret task")
            seconds = dict.fromkeys(("sim_seconds", "cpu_seconds", "wall_seconds"), 1.0)
            record = EpisodeRecord(
                **words | seconds | {"claimed": True, "verdict": "done", "error": "none"},
                scene=episode.scene,
                state=episode.state,
                placement=0,
                success=episode.state % 2 == 0,
                steps=[],
            )
            yield SimpleNamespace(episode=episode, record=record)

    own = SimpleNamespace(run=play, played=[], lasts=None)
    monkeypatch.setattr(Rig, "bench", contextmanager(lambda _: (yield own)))
    monkeypatch.setattr(episodes, "judged", lambda rollout, _: rollout.record)
    return own


def test_a_killed_run_repeats_no_episode_unless_the_memory_differs(bench):
    chosen, bench.lasts = episodes.seeded("tabletop:sort", range(4)), 3
    with pytest.raises(KeyboardInterrupt):
        episodes.measure(Rig(Settings()), chosen)
    bench.lasts = None
    result = episodes.measure(Rig(Settings()), chosen)
    assert bench.played == [0, 1, 2, 3]
    assert (result["episodes"], result["successes"], result["false_claims"]) == (4, 2, 2)
    episodes.measure(Rig(Settings(memory="starter")), chosen)
    assert len(bench.played) == 8


def test_a_held_out_run_is_counted_as_it_begins_and_tells_only_totals(bench, scratch, capsys):
    bench.lasts = 1
    with pytest.raises(KeyboardInterrupt):
        pro_long.measure(["tabletop"], range(1))
    assert len(stored.load(pro_long.LEDGER)["runs"]) == 1
    bench.lasts = None
    pro_long.measure(["tabletop"], range(1))
    [counted] = stored.load(pro_long.LEDGER)["runs"]
    assert counted["successes"] == len(bench.played)
    told = capsys.readouterr().out + json.dumps(stored.load("pro_long"))
    assert "tabletop:" not in told
    kept = "".join(path.read_text() for path in scratch.rglob("*.episode"))
    assert kept and "secret" not in told + kept
