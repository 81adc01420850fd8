from contextlib import closing

import numpy as np
import pytest
import trimesh
from helpers import ROOT, refused
from hypothesis import given
from hypothesis import strategies as st
from own_cell import cell_copy, job_copy
from scipy.spatial.transform import Rotation

from skill2real_ros.api import ErrorCode
from skill2real_ros.cli.options import choose_scenes
from skill2real_ros.config import load_cell
from skill2real_ros.sim.robots.model import BASE_HEIGHT
from skill2real_ros.suites.registry import load_task
from skill2real_ros.suites.simulator import SuiteSimulator

CUBE = {"box": [0.03] * 3}
PUT = {"instruction": "put it away", "parts": {"it": 1}, "goals": {"it": "tray"}}


@pytest.mark.parametrize(
    ("part", "task", "cause"),
    [
        ({"mesh": "meshes/bracket.stl"}, {}, "44 m long.*millimetres, say `units: mm`"),
        ({"box": [0.03, 0.03, 0.03], "units": "mm"}, {}, "in metres, say `units: m`"),
        ({"box": [0.1, 0.09, 0.02]}, {}, "too wide for the gripper: 90 mm.*open 85 mm"),
        ({"mesh": "meshes/absent.stl"}, {}, "absent.stl: No such file"),
        ({"mesh": "job.yaml"}, {}, "STL or OBJ"),
        ({"box": [0.03] * 3, "cylinder": [0.03] * 2}, {}, "one of mesh, box and cylinder"),
        ({"box": [0.03] * 3}, {"goals": {"it": "trey"}}, "Did you mean 'tray'"),
        ({"box": [0.03] * 3}, {"goals": {"nut": "tray"}}, "nut has a goal, but too few"),
        ({"box": [0.03] * 3}, {"instruction": "put $what away"}, "no draw 'what'"),
        ({"box": [0.03] * 3}, {"parts": {"it": 40, "nut": 1}}, "1 to 40 parts"),
        (CUBE, {"draw": {"a": [1, 2]}, "such_that": "$a + $a = 7"}, "no draws make"),
        (CUBE, {"draw": {"a": [1, 2]}, "such_that": "$a * 2 = 4"}, "adds and subtracts"),
        (CUBE, {"lined_up": {"cup": ["it", "it", "it"]}}, "a row of 3 does not fit in the cup"),
        (CUBE, {"counts": {"tray": {"it": 2}}}, "it has a goal, but too few"),
        (CUBE, {"sums": {"mat": {"total": 7}}}, "no 2 of its parts.*add up to 7"),
    ],
)
def test_a_faulty_job_is_refused_with_its_cause(tmp_path, part, task, cause):
    job = job_copy(tmp_path, parts={"it": part}, tasks={"own": PUT | task})
    with refused(ErrorCode.INVALID_FILE, cause):
        load_task(f"{job}:own")


def test_a_mesh_is_the_same_part_however_it_was_saved(tmp_path):
    mesh = trimesh.load_mesh(ROOT / "config/jobs/meshes/bracket.stl")
    mesh.apply_translation([300, -20, 7])
    text = mesh.export(file_type="stl_ascii")
    (tmp_path / "A b.STL").write_bytes(text.replace("\n", "\r\n").encode())
    mesh.apply_scale(1 / 25.4).export(tmp_path / "inches.obj")
    parts = {"a": {"mesh": "A b.STL", "units": "mm"}, "b": {"mesh": "inches.obj", "units": "in"}}
    solids = load_task(f"{job_copy(tmp_path, parts=parts)}:sort").workcell.solids
    for name in parts:
        np.testing.assert_allclose(
            solids[name].mesh.bounds, solids["bracket"].mesh.bounds, atol=1e-6
        )
    hulls = sum(trimesh.PointCloud(hull).convex_hull.volume for hull in solids["a"].hulls)
    assert hulls < 0.75 * solids["a"].mesh.convex_hull.volume  # the angle stays hollow


def test_a_place_outside_the_workspace_is_out_of_reach(tmp_path):
    far = {"far bin": {"center": [1.5, 0], "size": [0.2, 0.2], "depth": 0.05}}
    with refused(ErrorCode.INVALID_FILE, "the far bin is out of reach, 0.52 m outside"):
        load_cell(cell_copy(tmp_path, places=far))


def test_tasks_go_by_name_or_number_and_a_copy_has_the_same_hash(tmp_path):
    assert choose_scenes("Tabletop", "Sort, 3", None) == ["tabletop:sort", "tabletop:fetch"]
    [copy] = choose_scenes(str(job_copy(tmp_path)), "sort", None)
    assert load_task(copy).sha256 == load_task("tabletop:sort").sha256
    with refused(ErrorCode.INVALID_ARGUMENT, "Did you mean 'tiles'"):
        load_task("tabletop:tile")


@pytest.fixture(scope="module")
def drills():
    return load_task("tabletop_drills:twelve").workcell


@given(seed=st.integers(0, 499))
def test_a_seed_gives_one_layout_whose_parts_lie_apart_and_whose_words_fit(drills, seed):
    layout, again = (drills.layout("twelve", seed, 0) for _ in range(2))
    spots = np.array([piece.position for piece in layout.pieces])
    np.testing.assert_array_equal(spots, [piece.position for piece in again.pieces])
    radii = np.array([drills.solids[piece.kind].radius for piece in layout.pieces])
    gaps = np.linalg.norm(spots[:, None] - spots, axis=2) - radii - radii[:, None]
    assert len(spots) == 12 and gaps[np.triu_indices(12, 1)].min() > 0.0099
    (first, place), *rest = layout.goals["goals"].value.items()
    assert layout.instruction == drills.instruction("twelve", seed, 0)
    assert f"{first}s in the {place} " in layout.instruction and place not in dict(rest).values()


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    places = {
        "cup": {"center": [0.32, 0.32], "size": [0.04, 0.04], "depth": 0.06},
        "pocket": {"center": [0.45, 0.2], "size": [0.066, 0.026], "depth": 0.012},
        "fence": {"kind": "surface", "center": [0.33, 0.2], "size": [0.04, 0.04], "floor": 0.01},
    }
    trimesh.creation.box([60, 30, 20]).export(folder / "brick.stl")
    head, shank = (
        trimesh.creation.box(bounds=[(-r, -r, low), (r, r, high)])
        for r, low, high in ((20, 8, 14), (8, 0, 9))
    )
    (head + shank).export(folder / "bolt.stl")
    parts = {
        "brick": {"mesh": "brick.stl", "units": "mm"},
        "bolt": {"mesh": "bolt.stl", "units": "mm"},
        "shaft": {"cylinder": [0.02, 0.06]},
        "rod": {"box": [0.01, 0.01, 0.1]},
    }
    task = {"instruction": "wait", "parts": dict.fromkeys(parts, 1), "unmoved": ["rod"]}
    cell = cell_copy(folder, places=places)
    job = job_copy(folder, cell="cell.yaml", parts=parts, tasks={"own": task})
    with closing(SuiteSimulator.of(load_cell(cell), f"{job}:own")) as simulator:
        yield simulator


def dropped(simulator, place, **poses):
    """Each part's middle is at an (x, z) from the place's, and pitched. Those that end in it."""
    scene, names = simulator.scene, {}
    center = scene.data.xpos[scene.things[f"{place}_place".replace(" ", "_")]]
    for index, name in enumerate(scene.movable):
        joint, kind = scene.data.joint(f"piece{index}"), scene.category(name)
        x, z, pitch = poses.get(kind, (3 + index, 0, 0))
        turn = Rotation.from_euler("y", pitch, degrees=True)
        middle = turn.apply(scene.model.body_ipos[scene.things[name]])
        joint.qpos = [*center + np.array([x, 0, z]) - middle, *np.roll(turn.as_quat(), 1)]
        joint.qvel, names[kind] = 0, name
    simulator.pass_time(0.6)
    return {kind for kind in poses if scene.lies_in(names[kind], place)}


def test_a_convex_mesh_rests_on_the_table_as_a_box_does(shop):
    assert dropped(shop, "mat", brick=(0, 0.011, 0)) == {"brick"}
    [brick] = (shop.scene.things[n] for n in shop.scene.movable if n.startswith("brick"))
    assert shop.scene.data.xpos[brick, 2] == pytest.approx(BASE_HEIGHT, abs=2e-4)


@pytest.mark.parametrize(
    ("place", "poses", "inside"),
    [
        ("pocket", {"shaft": (0, 0.013, 90)}, {"shaft"}),
        ("pocket", {"shaft": (0.01, 0.02, 78)}, set()),  # cocked, with one end on the rim
        ("pocket", {"brick": (0, 0.025, 0)}, set()),  # across the rim
        ("pocket", {"bolt": (0, 0.018, 0)}, {"bolt"}),  # hanging by its head
        ("cup", {"rod": (0.004, 0.052, 20)}, {"rod"}),  # standing, and leaning on the rim
        ("tray", {"rod": (0.05, 0.02, 75)}, set()),
        ("left bin", {"brick": (0, 0.013, 0), "rod": (0, 0.03, 90)}, {"brick", "rod"}),
        ("left bin", {"brick": (0, 0.013, 0), "rod": (0.05, 0.025, 110)}, {"brick", "rod"}),
        ("fence", {"brick": (0, 0.021, 0)}, {"brick"}),
    ],
)
def test_a_part_is_in_a_place_if_that_bears_it_and_not_if_it_is_propped_on_the_rim(
    shop, place, poses, inside
):
    assert dropped(shop, place, **poses) == inside
