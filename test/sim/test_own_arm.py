"""An arm and a gripper that the simulator knows only from a profile's files."""

from contextlib import closing

import numpy as np
import pytest
import trimesh
from helpers import refused
from own_cell import cell_copy, job_copy

from skill2real_ros.config import load_cell
from skill2real_ros.config.profile import NO_GRIPPER
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.types import Vec3
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.sim.robots.model import BASE_HEIGHT
from skill2real_ros.sim.robots.registry import robot_model, simulated
from skill2real_ros.suites.registry import load_task
from skill2real_ros.suites.simulator import SuiteSimulator

# For each link: its joint's type and axis, and its length.
LINKS = [
    ("continuous", "0 0 1", 0.15),
    ("revolute", "0 1 0", 0.45),
    ("revolute", "0 1 0", 0.25),
    ("revolute", "0 0 1", 0.25),
    ("revolute", "0 1 0", 0.05),
    ("revolute", "0 0 1", 0.02),
]
NAMES = ["base_link", *(f"link{n}" for n in range(6))]
STARTS = [0.1, *(length for *_, length in LINKS)]
URDF = f"""<?xml version="1.0" encoding="utf-8"?>
<robot name="small">
  <link name="base_link">
    <visual><geometry><mesh filename="package://elsewhere/base.dae"/></geometry></visual>
    <collision><geometry>
      <mesh filename="package://small/base.stl" scale="0.001 0.001 0.001"/>
    </geometry></collision>
  </link>
  {
    "".join(
        f'''
  <link name="link{n}"><collision><origin xyz="0 0 {length / 2}"/>
    <geometry><cylinder radius="0.03" length="{length}"/></geometry>
  </collision></link>
  <joint name="j{n}" type="{kind}">
    <parent link="{NAMES[n]}"/><child link="link{n}"/><origin xyz="0 0 {STARTS[n]}"/>
    <axis xyz="{axis}"/><limit lower="-3.1" upper="3.1" effort="80" velocity="3"/>
  </joint>'''
        for n, (kind, axis, length) in enumerate(LINKS)
    )
}
  <link name="tool0"/>
  <joint name="flange" type="fixed">
    <parent link="link5"/><child link="tool0"/><origin xyz="0 0 0.02" rpy="0 0 1.5708"/>
  </joint>
</robot>"""
# The profile names one finger, and the other follows it.
MJCF = """<mujoco>
  <worldbody><body name="palm">
    <geom type="box" size="0.05 0.02 0.03" pos="0 0 0.03"/>
    <body name="left" pos="0.005 0 0.095">
      <joint name="left" type="slide" axis="1 0 0" pos="0 0 -0.035"/>
      <geom type="box" size="0.005 0.01 0.035"/>
    </body>
    <body name="right" pos="-0.005 0 0.095">
      <joint name="right" type="slide" axis="1 0 0"/><geom type="box" size="0.005 0.01 0.035"/>
    </body>
  </body></worldbody>
  <equality><joint joint1="right" joint2="left" polycoef="0 -1 0 0 0"/></equality>
  <actuator><position joint="left"/></actuator>
</mujoco>"""
PROFILE = """
format_version: 1
model: small/arm.urdf
joints: [j0, j1, j2, j3, j4, j5]
home: [0.0, -0.1, 1.75, 0.0, 1.4916, 0.0]
base_frame: base_link
tool_frame: tool0
tool_offset: {xyz: [0, 0, 0.12], rpy: [0, 0, -1.5708]}
limits: {joint_speeds: [2, 2, 2, 2, 2, 2], joint_acceleration: 5, joint_jerk: 50,
  tool_speed: 0.5, tool_turn_speed: 1.5}
gripper:
  model: small/hand.xml
  action: grip
  max_width: 0.08
  tolerance: 0.003
  joints: {left: {closed: 0, open: 0.04}}
trajectory_action: follow
joint_states_topic: joint_states
wrench_topic: wrench
wrench_frame: link5
hand_mass: 0.0
"""


def own_cell(folder, old="", new=""):
    """With `old` replaced in whichever file has it."""
    (folder / "small").mkdir()
    trimesh.creation.box(bounds=[(-60, -60, 0), (60, 60, 100)]).export(folder / "small/base.stl")
    files = {"small/arm.urdf": URDF, "small/hand.xml": MJCF, "small.yaml": PROFILE}
    assert any(old in text for text in files.values())
    for name, text in files.items():
        (folder / name).write_text(text.replace(old, new) if old else text)
    return load_cell(cell_copy(folder, robot="small.yaml"))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    cell = own_cell(folder := tmp_path_factory.mktemp("own_arm"))
    task = {"instruction": "put the clip in the tray", "parts": {"clip": 1}}
    job = job_copy(folder, cell="cell.yaml", tasks={"own": task | {"goals": {"clip": "tray"}}})
    with closing(SuiteSimulator.of(simulated(cell), f"{job}:own")) as world:
        yield cell, world, f"{job}:own"


def test_the_default_memory_does_a_job_on_it(shop):
    cell, world, scene = shop
    with Executor(load_memory("default")) as executor:
        outcome = executor.run_task(DrivenRobot(world, cell), world.reset(scene, 0))
    evidence, _ = world.finish()
    assert outcome.error == ErrorCode.NONE, outcome.message
    assert evidence.success
    assert any(moment.bodies["clip_0"].gripped for moment in evidence.moments)


def test_its_description_and_its_wrench_agree_with_the_simulation(shop):
    cell, world, scene = shop
    world.reset(scene, 0)
    world.grip(0.03)
    world.push(np.array([3.0, -2.0, 1.0]))
    now, kinematics = world.wait(1.0), Kinematics(world.description(), cell)
    assert now.jaw_width == pytest.approx(0.03, abs=0.001)
    for link in ("left", "right"):
        true = world.base_from_world @ [*world.scene.data.body(f"gripper0_gripper_{link}").xpos, 1]
        pose = kinematics.pose(now.joints, f"gripper_{link}", now.jaw_width)
        assert pose[:, 3] == pytest.approx(true, abs=2e-4)
    force = kinematics.pose(now.joints, "link5")[:3, :3] @ now.wrench[:3]
    assert force == pytest.approx([3, -2, 1], abs=0.05)


def test_it_holds_the_calibration_board_and_is_refused_by_a_benchmark(shop):
    _, world, _ = shop
    world.reset("bench:board_in_hand", 0)
    model = world.scene.model
    assert model.geom("board").bodyid[0] == model.body(world.scene.hand_body).id
    assert model.geom("board").matid[0] == model.material("board").id
    with refused(ErrorCode.INVALID_ARGUMENT, "a `model` runs only in jobs"):
        world.reset("robosuite:cube_stack", 0)


@pytest.mark.slow
def test_an_mjcf_may_have_a_floor_a_stand_and_a_site_for_its_tool(tmp_path):
    file = tmp_path / "arm.xml"
    file.write_text("""<mujoco><worldbody><geom type="plane" size="1 1 1"/>
      <body name="base_link" pos="1 2 3" euler="0 0 30"><body>
        <joint name="j0" range="-90 90"/><geom size="0.1"/>
        <site name="tool0" pos="0 0 0.2" euler="180 0 0"/>
      </body></body></worldbody></mujoco>""")
    one = {"model": str(file), "joints": ["j0"], "home": [1.5], "wrench_frame": "tool0"}
    profile = own_cell(tmp_path).profile
    limits = profile.limits.model_copy(update={"joint_speeds": [1.0]})
    profile = profile.model_copy(update=one | {"limits": limits, "gripper": NO_GRIPPER})
    scene = load_task("bench:empty").build([robot_model(profile)], 0, 0)
    scene.reset(None, 0, 0, [0.0])
    tool = scene.data.body(scene.hand_body)
    assert tool.xpos == pytest.approx([-0.56, 0, BASE_HEIGHT + 0.2])
    assert tool.xmat == pytest.approx(np.diag([1, -1, -1]).ravel())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("small/arm.urdf", "small/absent.urdf", "absent.urdf: No such file"),
        ("</robot>", "", "arm.urdf: cannot be simulated: no element found"),
        ("</robot>", "<xacro:hand/></robot>", "give the URDF that `xacro` makes"),
        ("mujoco>", "sdf>", "hand.xml: it is neither URDF nor MJCF"),
        ('type="box"', 'type="blob"', "hand.xml: cannot be simulated.*blob"),
        ("small/base.stl", "small/bass.stl", "cannot find the mesh package://small/bass.stl"),
        ("small/base.stl", "small/hand.xml", "STL or OBJ file, and hand.xml is not"),
        (' scale="0.001 0.001 0.001"', "", "base_link is 197 m across"),
        ("base_frame: base_link", "base_frame: baselink", "Did you mean 'base_link'"),
        ("j5]", "j6]", "no joint below base_link called 'j6'"),
        ("[j0, j1,", "[j1, j0,", "must lead in order"),
        ("wrench_frame: link5", "wrench_frame: link4", "must be fixed to j5's link"),
        ('joint2="left" ', "", "nothing drives its joint 'right'"),
        ('"right" type="slide"', '"right" type="slide" ref="1"', "right must have one hinge or"),
        ('upper="3.1"', 'upper="1.6"', "home is out of j2's range"),
        ('effort="80"', 'effort="1"', "j1 needs .* N m to hold the arm at home"),
        ("rpy: [0, 0, -1.5708]", "rpy: [0, 0, 0]", "open along the tool's y"),
        ("xyz: [0, 0, 0.12]", "xyz: [0, 0, 0]", "to between the fingertips"),
        ("max_width: 0.08", "max_width: 0.14", "its jaws open 0.080 m"),
        ("model: small/arm.urdf", "simulated_as: panda\nmodel: x", "either model or simulated_as"),
        ("model: small/arm.urdf", "", "gripper.model needs the arm's model"),
    ],
)
def test_a_faulty_model_is_refused_with_its_cause(tmp_path, old, new, cause):
    with refused(ErrorCode.INVALID_FILE, cause):
        simulated(own_cell(tmp_path, old, new))


def test_an_unknown_stock_arm_is_refused_with_the_nearest_name(cell):
    profile = cell.profile.model_copy(update={"simulated_as": "ur5"})
    with refused(ErrorCode.INVALID_FILE, "Did you mean 'ur5e'"):
        simulated(cell.model_copy(update={"profile": profile}))


def test_a_solid_cup_of_its_own_seals_and_lifts(tmp_path):
    cup = """<link name="tool0"><collision><origin xyz="0 0 0.06"/>
      <geometry><cylinder radius="0.01" length="0.12"/></geometry></collision></link>"""
    own_cell(tmp_path, '<link name="tool0"/>', cup)
    suction = "suction: {diameter: 0.02, valve: {topic: valve}, switch: {topic: sealed}}\n"
    before, after = PROFILE.partition("gripper:")[0], PROFILE.partition("0.04}}\n")[2]
    (tmp_path / "small.yaml").write_text(before + suction + after)
    task = {"instruction": "lift it", "parts": {"large block": 1}, "lifted": ["large block"]}
    job = job_copy(tmp_path, cell="cell.yaml", tasks={"own": task})
    cell = load_cell(cell_copy(tmp_path, robot="small.yaml", catalogue="empty"))
    with closing(SuiteSimulator.of(cell, f"{job}:own")) as world:
        robot, (x, y, _) = DrivenRobot(world, cell), world.scene.position("large_block_0")
        robot.move_to(robot.state().tool.at(Vec3(x, y, 0.045)))
        robot.move_until(Vec3(0, 0, -1), 0.012, speed=0.02)
        assert robot.grip(0.0).outcome == "contact"
        robot.move_to(robot.state().tool.raised(0.05), straight=True)
        assert world.finish()[0].success
