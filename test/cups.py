"""The tabletop cell with a suction cup, and parts that try its seal."""

import trimesh
from helpers import ROOT
from own_cell import cell_copy, job_copy

from skill2real_ros.api import Pose, Quaternion, Vec3

PARTS = {
    "slab": {"box": [0.07, 0.05, 0.02], "mass": 0.1},
    "chip": {"box": [0.03, 0.03, 0.004], "mass": 0.004},
    "sponge": {"box": [0.05, 0.05, 0.02], "porosity": 0.6},
    "ingot": {"box": [0.05, 0.05, 0.02], "mass": 2.5},
    "bar": {"box": [0.16, 0.03, 0.02], "mass": 0.6},
    "ring": {"mesh": "ring.stl"},
    "ball": {"mesh": "ball.stl"},
    "rod": {"mesh": "rod.stl"},
}


def suction_job(folder, **cell):
    """It has a task for each part alone, and `all`."""
    trimesh.creation.annulus(0.005, 0.025, 0.01, sections=16).export(folder / "ring.stl")
    trimesh.creation.icosphere(2, 0.03).export(folder / "ball.stl")
    trimesh.creation.cylinder(0.011, segment=[[0, 0, 0], [0.07, 0, 0]]).export(folder / "rod.stl")
    profile = (ROOT / "config/robots/ur5e_suction.yaml").read_text()
    (folder / "arm.yaml").write_text(profile.replace("diameter: 0.015", "diameter: 0.02"))  # 19 N
    cell_copy(folder, robot="arm.yaml", **cell)
    tasks = {
        name: {"instruction": "bin it", "parts": {name: 1}, "goals": {name: "left bin"}}
        for name in PARTS
    }
    tasks["all"] = tasks["slab"] | {"parts": dict.fromkeys(PARTS, 1)}
    scatter = {"low": [0.3, -0.2], "high": [0.7, 0.2]}
    return job_copy(folder, cell="cell.yaml", parts=PARTS, tasks=tasks, scatter=scatter)


def down_at(x, y, z):
    return Pose(Vec3(x, y, z), Quaternion(1, 0, 0, 0))


def seal_at(robot, pose):
    """The outcome of turning the vacuum on, with the lip 3 mm into what is at a pose."""
    axis = pose.orientation.rotate(Vec3(0, 0, 1))
    robot.move_to(pose.at(pose.position - axis * 0.03), straight=True, max_force=40)
    robot.move_to(pose.at(pose.position + axis * 0.003), straight=True, max_force=20)
    return robot.grip(0.0).outcome


def raise_by(robot, height):
    return robot.move_to(robot.state().tool.raised(height), straight=True, speed=0.5, max_force=60)
