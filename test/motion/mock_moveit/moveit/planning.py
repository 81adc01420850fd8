"""A stand-in for the calls that our worker makes, with the habits that moveit_py 2.12.4 showed.

The file in MOCK_MOVEIT can make it misbehave.
"""

import json
import os
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace as Bag

import numpy as np

from moveit.world import World

SCRIPT = Path(os.environ["MOCK_MOVEIT"])
# What the real one listens to, whatever its parameters say.
TOPICS = ["joint_states", "attached_collision_object", "collision_object", "planning_scene"]
TIMED_OUT, START_STATE_INVALID = -6, -26


def log(level, text):
    print(f"[{level}] [1.0] [moveit_1.moveit.ros]: {text}", file=sys.stderr, flush=True)


class State:
    def update(self):
        pass


class Failure(Bag):
    def __init__(self, code, why):
        super().__init__(error_code=Bag(val=code))
        log("ERROR", why)
        log("ERROR", "Unable to solve the planning problem")

    def __bool__(self):
        return False


class MoveItPy:
    """Also its own planning component, scene monitor and scene."""

    def __init__(self, node_name, config_dict, provide_planning_service, remappings=None):
        tempfile.NamedTemporaryFile(prefix="launch_params_", delete=False).close()
        log("FATAL", "Parameter '~moveit_controller_manager' not specified.")
        self.remappings, self.ranges = remappings or {}, {}
        self.parameters, self.current_state = config_dict, State()
        self.limits = config_dict["robot_description_planning"]["joint_limits"]
        self.joints = sorted(self.limits, reverse=True)  # its own order
        self.world, self.held = World(config_dict["robot_description"]), None

    def __del__(self):
        os.abort()  # as the real one may

    def get_planning_component(self, group):
        assert f'<group name="{group}">' in self.parameters["robot_description_semantic"]
        return self

    def get_planning_scene_monitor(self):
        return Bag(read_write=lambda: nullcontext(self))

    def remove_all_collision_objects(self):
        self.world.clear()

    def apply_collision_object(self, solid):
        self.world.add(solid)

    def process_attached_collision_object(self, attached):
        solid = attached.object if attached.object.operation == attached.object.ADD else None
        self.held = solid and [[v.x, v.y, v.z] for v in solid.meshes[0].vertices]
        self.world.hold(solid)

    def set_start_state(self, robot_state):
        self.start = robot_state.joint_positions

    def set_goal_state(self, robot_state):
        self.goal = robot_state.joint_positions

    def set_path_constraints(self, constraints):
        self.ranges = {
            c.joint_name: (c.position - c.tolerance_below, c.position + c.tolerance_above)
            for c in constraints.joint_constraints
        }

    def plan(self):
        told = {
            "things": self.world.balls[:, :3].tolist(),
            "held": self.held,
            "ranges": self.ranges,
            "parameters": list(self.parameters),
            "topics": [self.remappings.get(topic, topic) for topic in TOPICS],
            "discovery": os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE"),
            "pid": os.getpid(),
        }
        SCRIPT.with_suffix(".json").write_text(json.dumps(told))
        log("INFO", "Calling Planner 'OMPL'")
        behaviour = SCRIPT.read_text()
        if behaviour == "crash":
            os._exit(139)
        if behaviour == "hang":
            SCRIPT.write_text("hanging")
            time.sleep(60)
        if behaviour == "unlucky":
            SCRIPT.write_text("")
        if behaviour == "blind":
            self.world.clear()
        start, goal = (np.array([end[j] for j in self.joints]) for end in (self.start, self.goal))
        if not self._is_free([start]):
            return Failure(START_STATE_INVALID, "Skipping invalid start state")
        if not self._is_free([goal]):
            return Failure(TIMED_OUT, "Unable to sample any valid states for goal tree")
        if behaviour in ("fail", "unlucky") or (path := self._path(start, goal)) is None:
            return Failure(TIMED_OUT, "The stand-in gave up")
        points = [Bag(positions=posture.tolist()) for posture in path]
        message = Bag(joint_trajectory=Bag(joint_names=self.joints, points=points))
        return Bag(error_code=Bag(val=1), trajectory=Bag(get_robot_trajectory_msg=lambda: message))

    def _path(self, start, goal):
        """As OMPL's: a curve of many waypoints, pulled as tight as it will go."""
        share = np.linspace(0, 1, int(np.abs(goal - start).sum() / 0.025) + 2)[:, None]
        line, bow = start + share * (goal - start), 4 * share * (1 - share)
        ways = np.vstack([np.eye(len(start)), -np.eye(len(start))])
        for size in np.arange(0, 1.2, 0.1):
            for way in ways if size else ways[:1]:
                if self._is_free(line + size * bow * way):
                    while size > 0 and self._is_free(line + (size - 0.01) * bow * way):
                        size -= 0.01
                    return line + max(size, 0) * bow * way
        return None

    def _is_free(self, postures):
        for index in sorted(range(len(postures)), key=lambda n: abs(n - len(postures) / 2)):
            named = dict(zip(self.joints, postures[index], strict=True))
            for joint, limit in self.limits.items():
                low, high = self.ranges.get(joint, (-np.inf, np.inf))
                low, high = max(low, limit["min_position"]), min(high, limit["max_position"])
                if not low <= named[joint] <= high:
                    return False
            if self.world.touches(self.start | named):
                return False
        return True
