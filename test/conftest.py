import os
import subprocess
import sys
import time
from copy import deepcopy
from functools import lru_cache
from types import SimpleNamespace

import pytest
from hypothesis import settings

from skill2real_ros.config import load_cell
from skill2real_ros.core import files
from skill2real_ros.core.processes import SINGLE_THREADED, shorten_pauses
from skill2real_ros.evaluation import stage
from skill2real_ros.evaluation.runners.over_ros import RemoteWorld, private_stack
from skill2real_ros.executor.executor import Executor
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.drivers.simulated import RosDriver
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.sim.simulator import Simulator
from skill2real_ros.suites.simulator import SuiteSimulator

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


SHARED = {"simulator", "stack", "rig"}  # fixtures


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="skip each test that is marked slow, or that starts a simulator or another Python",
    )


def pytest_configure(config):
    os.environ.update(SINGLE_THREADED)  # for the workers, as the command sets it for itself
    # A ROS domain for each worker: discovery slows with every node that shares one.
    if worker := os.environ.get("PYTEST_XDIST_WORKER"):
        os.environ["ROS_DOMAIN_ID"] = str(60 + int(worker.removeprefix("gw")) % 40)


@pytest.hookimpl(tryfirst=True)  # before `-m` reads the markers
def pytest_collection_modifyitems(items):
    """The longest go first. Those that share go last, so that few simulators are alive at once."""
    on_twin = [item for item in items if "twin" in item.fixturenames]
    for item in on_twin:
        item.add_marker("end_to_end")
    longest = {item.path for item in on_twin}
    items.sort(
        key=lambda item: (
            item.path not in longest,
            bool(SHARED & set(item.fixturenames)),
            item.path,
            bool(item.get_closest_marker("last")),
        )
    )


def pytest_collection_finish():
    shorten_pauses()  # loading a scene collects garbage, twice


def pytest_runtest_setup(item):
    if item.config.option.quick and any(map(item.get_closest_marker, ("slow", "end_to_end"))):
        pytest.skip("slow")


@pytest.fixture(scope="session", autouse=True)
def _quick_tier(pytestconfig):
    """It goes by what a test does, so a new one needs no marker."""
    start = subprocess.Popen.__init__

    def start_unless_python(process, args, *more, **options):
        if sys.executable in str(args):
            pytest.skip("starts another Python")
        start(process, args, *more, **options)

    with pytest.MonkeyPatch.context() as patch:
        if pytestconfig.option.quick:
            patch.setattr(Simulator, "__init__", lambda *_, **__: pytest.skip("starts a simulator"))
            patch.setattr(subprocess.Popen, "__init__", start_unless_python)
        yield


@pytest.fixture(scope="session", autouse=True)
def _without_overheads():
    """What would be most of the time of a toy episode. Commands in processes still do all of it."""
    load, check, checked = lru_cache(1024)(files.load_yaml), Executor._type_check, set()

    def check_once(executor):
        if (program := hash((executor.program.source, executor.program.runnable))) not in checked:
            check(executor)
            checked.add(program)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Executor, "_type_check", check_once)
        patch.setattr(files, "load_yaml", lambda *arguments: deepcopy(load(*arguments)))
        patch.setattr(stage, "cpu_seconds", time.process_time)  # it lists every process
        patch.setattr(os, "fsync", lambda _: None)  # which only a power cut would miss
        yield


@pytest.fixture(scope="session")
def cell():
    return load_cell()


@pytest.fixture(scope="session")
def simulator(cell):
    return SuiteSimulator(cell.profile, "libero_90:46")


@pytest.fixture(scope="session")
def robot(simulator, cell):
    return DrivenRobot(simulator, cell)


@pytest.fixture(scope="session")
def stack():
    """All four nodes as real processes, and a node of the tests' own."""
    with private_stack(Settings(trainer=True)) as (processes, node):
        proxy = RobotProxy(node)
        proxy.wait_until_ready()
        yield SimpleNamespace(
            nodes=processes, node=node, world=RemoteWorld(node), robot=proxy.robot
        )


@pytest.fixture(params=["direct", "ros"])
def rig(request):
    """A world and the robot API, in process and then through the nodes."""
    if request.param == "ros":
        return request.getfixturevalue("stack")
    get = request.getfixturevalue
    return SimpleNamespace(world=get("simulator"), robot=get("robot"))


@pytest.fixture
def driver(rig, cell):
    if not hasattr(rig, "node"):
        yield rig.world
        return
    before = list(rig.node.subscriptions)
    yield RosDriver(rig.node, cell, lockstep=True)
    # Later tests would pay for every message that these receive.
    for subscription in set(rig.node.subscriptions) - set(before):
        rig.node.executor.create_task(rig.node.destroy_subscription, subscription)
