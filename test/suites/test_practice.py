import re

import numpy as np
import pytest
from helpers import in_process
from hypothesis import given, settings
from hypothesis import strategies as st

from skill2real_ros.suites.libero.practice import generate, held_out
from skill2real_ros.suites.libero.practice.generate import draw
from skill2real_ros.suites.libero.practice.held_out import signature
from skill2real_ros.suites.libero.suite import sections_of
from skill2real_ros.suites.registry import load_task

BASKET, CABINET, MUGS = "libero_90:46", "libero_90:2", "libero_90:65"


def goals_of(bddl):
    return sections_of(bddl)[":goal"][0][1:]


@pytest.mark.slow
@settings(max_examples=20)
@given(st.sampled_from([BASKET, CABINET, MUGS]), st.integers(0, 10**6))
def test_a_seed_gives_one_task_of_distinct_goals_in_plain_words(scene, seed):
    bddl = draw([load_task(scene)], (2, 3), seed).bddl
    assert bddl == draw([load_task(scene)], (2, 3), seed).bddl
    goals = goals_of(bddl)
    assert 2 <= len(goals) == len(set(map(tuple, goals))) <= 3
    assert not re.search(r"[_\d]", " ".join(sections_of(bddl)[":language"]))


@pytest.mark.parametrize(
    "scene", ["practice:0", "practice:100", "practice:312", "drill:1", "chains:15"]
)
def test_a_task_starts_at_rest_and_is_not_done_yet(simulator, scene):
    """In 100 and 312, LIBERO's sampler starts something inside the table. In 15 a tray falls."""
    simulator.reset(scene, 0)
    bodies = list(simulator.scene.things.values())
    before = simulator.scene.data.xpos[bodies].copy()
    assert not simulator.finish()[0].success
    assert np.abs(simulator.scene.data.xpos[bodies] - before).max() < 0.005


@pytest.mark.slow
def test_a_number_names_the_task_that_stored_runs_mean_by_it():
    hashes = [load_task(scene).sha256[:12] for scene in ("practice:0", "drill:0")]
    assert hashes == ["76c7311448fb", "7ffcf9421d2b"]


@pytest.mark.slow
def test_mixed_scenes_pair_things_that_never_met_and_start_some_on_others():
    scenes = [load_task(BASKET), load_task(CABINET)]
    tasks = [draw(scenes, (2, 5), seed, mix=True).bddl for seed in range(20)]
    assert tasks[3] == draw(scenes, (2, 5), 3, mix=True).bddl
    assert {len(goals_of(bddl)) for bddl in tasks} == {2, 3, 4, 5}
    assert any(re.search(r"\((In|On) (cream|tomato|alpha)\w+ wooden_cabinet", t) for t in tasks)
    starts = [sections_of(bddl)[":init"] for bddl in tasks]
    assert any("table" not in words[-1] and words[2:] for own in starts for words in own)
    for bddl, own in zip(tasks, starts, strict=True):
        assert not [goal for goal in goals_of(bddl) if goal[2:] and goal in own]


def test_a_mixed_scene_does_not_hide_a_held_out_goal_among_others(monkeypatch):
    task = "(:objects {}) (:goal (And (In can_1 box_1_inside) {}))"
    secret = signature(task.format("can_1 - can", "(Close box_1)"))
    monkeypatch.setattr(held_out, "_held_out", lambda: frozenset([secret]))
    assert held_out.has_held_out_goal(task.format("jar_1 - jar", "(Close box_1) (On jar_1 box_1)"))
    assert not held_out.has_held_out_goal(task.format("can_1 - can", "(On jar_1 box_1)"))


def test_twins_and_spots_on_the_table_do_not_hide_a_held_out_goal():
    task = "(:objects bowl_1 bowl_2 - bowl) (:goal (And (On bowl_{} table_{}) (Open box_1)))"
    assert signature(task.format(1, "left")) == signature(task.format(2, "right"))
    assert signature(task.format(1, "left")) != signature(task.replace("Open", "Close"))


def test_a_held_out_task_is_dropped_and_counted(monkeypatch):
    scenes = [load_task(BASKET)]
    first = draw(scenes, (2, 2), 5)
    monkeypatch.setattr(held_out, "_held_out", lambda: frozenset([signature(first.bddl)]))
    second = generate.draw(scenes, (2, 2), 5)
    assert signature(second.bddl) != signature(first.bddl) and second.dropped >= 1


def test_users_get_tasks_for_their_own_scene(tmp_path):
    own = tmp_path / "my scene.bddl"
    own.write_text(load_task(CABINET).bddl, newline="\r\n")
    command = ("practice", "--bddl", own, "--seeds", "3-5", "--goals", "2", "--out", tmp_path / "t")
    status, result, _ = in_process(*command)
    assert (status, result["tasks"]) == (0, 3)
    tasks = [load_task(str(file)) for file in sorted((tmp_path / "t").iterdir())]
    assert len({task.layout for task in tasks}) == 3
    assert all(len(goals_of(task.bddl)) == 2 and "wooden_cabinet_1" in task.bddl for task in tasks)

    (tmp_path / "t/practice-3.bddl").write_text("edited")
    status, result, _ = in_process(*command)
    assert status == 2 and "practice-3.bddl already exists" in result["message"]
    status, result, _ = in_process("practice", "--goals", "9", "--out", tmp_path)
    assert status == 2 and "1 to 5" in result["message"]
