"""Writing a skill for a mechanism, on the example's bolted hatch. The tutorial runs it whole."""

import shutil
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace
from xml.etree.ElementTree import Element, SubElement, tostring

import mujoco
import numpy as np
import pytest
from helpers import ROOT, in_process, refused
from scipy.spatial.transform import Rotation

from skill2real_ros.api import ErrorCode, Vec3
from skill2real_ros.core.geometry import rigid, to_array
from skill2real_ros.core.types import Box, Part
from skill2real_ros.evaluation.episode import Episode, Job
from skill2real_ros.evaluation.runners.local import InProcessBench
from skill2real_ros.executor.executor import Executor
from skill2real_ros.learning.invention.exploring import _Explorer, _pruned
from skill2real_ros.learning.invention.fitting import find_program
from skill2real_ros.learning.invention.program import (
    STILL,
    Move,
    Touch,
    move_through,
    scaled,
    touches_in,
)
from skill2real_ros.learning.invention.progress import spread_out, works_only_fixtures
from skill2real_ros.learning.invention.rehearsal import Rehearsal, Tally
from skill2real_ros.learning.invention.sighting import Sight, _range, _Seen, sight_of
from skill2real_ros.learning.invention.writing import name_for, written
from skill2real_ros.memory.store import load_memory
from skill2real_ros.sim.robots.registry import simulated
from skill2real_ros.suites.jobs.fixtures import read_mechanism
from skill2real_ros.suites.registry import load_task

DOWN, ACROSS, WORDS = Vec3(0.0, 0.0, -1.0), Vec3(0.0, -1.0, 0.0), "slide the hatch open"
LID, BOLT = ("hatch", "link 1"), ("hatch", "link 2")
SLIDE = Touch(
    *LID, Vec3(0.0, -0.02, 0.014), DOWN, ACROSS, 0.054, [Move(Vec3(0.0, 0.1, 0.0), STILL)]
)
DRAW = Touch(*BOLT, Vec3(-0.022, 0.0, 0.015), DOWN, ACROSS, 0.05, [Move(Vec3(-0.05, 0, 0), STILL)])
LAYERS = ("cerebellum", "brain")


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = shutil.copytree(ROOT / "examples/mechanism", tmp_path_factory.mktemp("job") / "own")
    assert not in_process("teach", "--job", folder / "job.yaml", "--catalogue", folder / "taught")[
        0
    ]
    return f"{folder}/job.yaml:open"


def cell_of(scene):
    return simulated(load_task(scene).workcell.cell)


@pytest.fixture(scope="module")
def rehearsal(scene):
    with closing(Rehearsal(cell_of(scene), Episode(scene, 0), True, Tally())) as own:
        yield own


@pytest.fixture(scope="module")
def found(rehearsal):
    program = find_program([rehearsal], [LID, BOLT], [], 200)
    return program, sight_of(program, [rehearsal])


def test_a_fixture_is_registered_and_no_axis_is_taught(rehearsal, scene):
    rehearsal.start()
    robot, stand = rehearsal.robot, load_task(scene).workcell.layout("open", 0, 0).stands["hatch"]
    [hatch] = robot.objects()
    pose = robot.pose_of(hatch.region).pose
    assert to_array(pose.position)[:2] == pytest.approx(stand.position[:2], abs=0.003)
    ahead = pose.orientation.rotate(Vec3(1, 0, 0))
    assert np.arctan2(ahead.y, ahead.x) == pytest.approx(stand.yaw, abs=0.03)
    assert rehearsal.at_first == pytest.approx({LID: 0, BOLT: 0}, abs=0.05)
    assert {part.joint for part in robot.parts(hatch.region)} == {"none"}
    assert not robot.vision.catalogue.items["hatch"].shape.joints


def test_the_bolt_bars_the_lid_and_a_rehearsal_repeats_from_a_saved_moment(rehearsal):
    barred = rehearsal.play([SLIDE])
    assert not barred.success and barred.progress < 0.15
    assert rehearsal.play([SLIDE]) == barred


def test_placements_that_take_turns_in_one_simulator_do_not_disturb_each_other(rehearsal, scene):
    alone = rehearsal.play([DRAW])
    other = Rehearsal(cell_of(scene), Episode(scene, 3), True, Tally(), beside=rehearsal)
    stand = load_task(scene).workcell.layout("open", 3, 0).stands["hatch"]
    seen = other.robot.pose_of(other.robot.locate("hatch").region).pose.position
    assert to_array(seen)[:2] == pytest.approx(stand.position[:2], abs=0.003)
    assert rehearsal.play([DRAW]) == alone
    assert other.play([DRAW]).progress > 0.25


def test_a_touch_that_another_placement_cannot_reach_is_tried_last(rehearsal):
    def first_grip(others):
        explorer = _Explorer([rehearsal, *others], [BOLT], [])
        return next(explorer._states[0].touches)

    usual = first_grip([rehearsal])
    assert rehearsal.reaches(usual) and not rehearsal.reaches(replace(usual, at=Vec3(2.0, 0, 0)))
    assert first_grip([SimpleNamespace(reaches=lambda touch: touch != usual)]) != usual


def test_rehearsals_stand_in_the_middle_of_the_scatter_and_then_at_its_edges(scene):
    task, drawn = load_task(scene), [Episode(scene, state) for state in range(60)]
    stands = [
        task.workcell.layout("open", e.state, 0).stands["hatch"] for e in spread_out(task, drawn, 7)
    ]
    middle, *others = np.abs([[s.position[0] - 0.58, s.position[1], s.yaw] for s in stands]) / [
        0.04,
        0.04,
        0.3,
    ]
    assert middle.max() < 0.5 and np.max(others, axis=1).mean() > 0.8


def test_a_check_stops_short_of_every_failure_and_there_is_none_if_one_looks_like_success():
    usual = [_Seen(0.0, end, True) for end in (0.8, 0.83)]
    varied = [_Seen(0.0, *own) for own in ((0.6, True), (0.62, False), (0.7, True), (0.86, False))]
    low, high = _range(usual, varied, is_relative=False)
    assert 0.64 < low < 0.7 and 0.83 < high < 0.85
    assert _range(usual, [_Seen(0.0, 0.82, False)], is_relative=False) is None


def test_a_sash_that_friction_holds_does_not_creep(tmp_path):
    (path := tmp_path / "sash.xml").write_text(
        """<mujoco><worldbody><body pos="0 0 .2"><geom type="box" size=".01 .05 .05"/>
        <joint type="slide" axis="0 0 1" frictionloss="5"/></body></worldbody></mujoco>"""
    )
    root = Element("mujoco")
    read_mechanism(path).add_to(SubElement(root, "worldbody"), root, "sash")
    data = mujoco.MjData(model := mujoco.MjModel.from_xml_string(tostring(root, "unicode")))
    mujoco.mj_step(model, data, 2500)
    assert abs(data.qpos[0]) < 0.001


def test_follow_steers_along_a_rail_and_ends_at_its_stop(rehearsal):
    rehearsal.start()
    robot, bolt = rehearsal.robot, rehearsal.links()[BOLT]
    rehearsal.skill.take_hold(bolt, DRAW)
    start, askew = robot.state().tool.position, bolt.facing * -0.8 + Vec3(0, 0, 0.6)
    motion = robot.follow(askew * 0.03, STILL)
    assert motion.outcome == "arrived" and motion.state.force.norm() < 15
    assert (start - motion.state.tool.position).dot(bolt.facing) == pytest.approx(0.03, abs=0.006)
    assert robot.follow(bolt.facing * -0.2, STILL).outcome == "contact"
    for travel, turn in ((Vec3(3, 0, 0), STILL), (STILL, Vec3(0, 0, float("nan")))):
        with refused(ErrorCode.INVALID_ARGUMENT):
            robot.follow(travel, turn)


@pytest.mark.slow
def test_a_touch_that_is_not_needed_is_left_out(rehearsal):
    idle = replace(SLIDE, moves=[Move(Vec3(0.0, -0.005, 0.0), STILL)])
    assert _pruned([idle, DRAW, SLIDE], rehearsal) == [DRAW, SLIDE]


@pytest.mark.slow
def test_a_stiff_lid_gets_more_force_and_the_skill_keeps_that(scene, tmp_path):
    model = shutil.copytree(scene.rpartition("/")[0], tmp_path / "own") / "hatch.xml"
    text = model.read_text().replace('name="lid"', 'name="lid" frictionloss="42"')
    model.write_text(
        text.replace('pos="-.055 .002 .06"', 'pos="-.055 .002 .09"')
    )  # it bars nothing
    scene = f"{model.with_name('job.yaml')}:open"
    where = "--job", model.with_name("job.yaml"), "--catalogue", model.with_name("taught")
    assert not in_process("teach", *where, "--replace")[0]
    with closing(Rehearsal(cell_of(scene), Episode(scene, 0), True, Tally())) as own:
        program = find_program([own], [LID], [], 150)
    assert {move.force for touch in program for move in touch.moves} == {90}
    parent = load_memory("starter").fork("test")
    memory = parent.with_files(written(parent, LAYERS, "slide_it", WORDS, program, Sight()))
    assert [*touches_in(memory.entry("slide_it").code)] == program


def test_train_says_why_it_writes_nothing(scene, tmp_path):
    (config := tmp_path / "few.yaml").write_text("rehearsals: 5")
    options = "--cerebellum-rounds 1 --brain-rounds 1 --rollouts 1 --curve-states none --workers 1"
    where = "--suite", scene.rpartition(":")[0], "--out", tmp_path / "run", "--config", config
    _, result, said = in_process("train", *where, *options.split())
    assert result["admitted"] == result["rejected"] == 0
    assert said.count("found no way to 'slide the hatch open'") == 1


@pytest.mark.slow
def test_search_finds_the_bolt_and_a_check_that_accepts_only_the_goal(found):
    program, sight = found
    assert [touch.link for touch in program] == ["link 2", "link 1"]
    assert 0.08 / 0.12 - 0.03 < sight.ranges[LID][0] < 0.9 and not sight.is_relative


@pytest.mark.slow
@pytest.mark.parametrize(
    ("memory", "share", "check", "verdict"),
    [
        ("default", 1.0, "seen", "done"),
        ("starter", 0.4, "seen", "failed"),
        ("empty", 1.0, "moved", "done"),
        ("starter", 1.0, "none", "unsure"),
    ],
)
def test_the_written_skill_says_done_only_of_what_it_sees(
    found, scene, memory, share, check, verdict
):
    (draw, slide), sight = found
    program = [draw, replace(slide, moves=[scaled(move, share) for move in slide.moves])]
    sight = {"seen": Sight(sight.ranges), "moved": Sight(sight.ranges, True), "none": Sight()}[
        check
    ]
    parent = load_memory(memory).fork("test")
    candidate = parent.with_files(written(parent, LAYERS, "slide_it", WORDS, program, sight))
    with closing(InProcessBench(cell_of(scene))) as bench:
        [rollout] = bench.run([Job(candidate, Episode(scene, 1))])
    assert (rollout.record.verdict, rollout.record.success) == (verdict, share == 1)


@pytest.mark.parametrize(
    "words",
    ['Push "A", then {B}: 2\\3\nnow!', "öffne die Klappe", "打开", "open", "turn knob", "a " * 99],
)
def test_any_instruction_makes_entries_that_load_and_change_no_other(words):
    parent = load_memory("starter").fork("test")
    name = name_for(words, parent, ["hatch"])
    files = written(parent, LAYERS, name, words, [DRAW, SLIDE], Sight({LID: (0.7, 1.0)}))
    assert not files.keys() & parent.files.keys()
    memory = parent.with_files(files)
    Executor(memory).close()
    assert name == name_for(words, memory, ["hatch", "dial"])
    assert [*touches_in(memory.entry(name).code)] == [DRAW, SLIDE]
    elsewhere = name_for(words, memory, ["safe"])  # the same words, in another job
    more = written(memory, LAYERS, elsewhere, words, [SLIDE], Sight())
    assert not more.keys() & memory.files.keys()


@pytest.mark.parametrize(("radius", "angle"), [(0.3, 1.2), (0.12, -2.0), (0.02, 2.5), (50, 0.004)])
def test_an_arc_or_a_line_is_fitted_to_the_tools_path(radius, angle):
    link = Part("", Box(STILL, 0, 0, 0, 0, 0), Vec3(1, 0, 0), "none", Vec3(0, 0, 1), STILL, 0, 1)
    turns = Rotation.from_rotvec(np.outer(np.linspace(0, angle, 200), [0, 0, 1]))
    move = move_through(
        link, np.array([rigid(t.as_matrix(), t.apply([radius, 0, 0])) for t in turns])
    )
    assert to_array(move.travel) == pytest.approx([0, radius * angle, 0], abs=0.005)
    assert to_array(move.turn) == pytest.approx([0, 0, angle], abs=0.03)


def test_no_skill_is_written_for_an_instruction_that_also_moves_parts(scene, tmp_path):
    job = shutil.copytree(scene.rpartition("/")[0], tmp_path / "own") / "job.yaml"
    more = "    parts: {can: 1}\n    unmoved: [can]\nparts: {can: {cylinder: [0.03, 0.04]}}\n"
    job.write_text(job.read_text() + more)
    assert works_only_fixtures(load_task(scene)) and not works_only_fixtures(
        load_task(f"{job}:open")
    )
