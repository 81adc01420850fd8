"""Planning with MoveIt 2, in a process of its own: moveit_py holds the GIL and crashes on exit.

MoveIt only proposes a path. It is checked, timed and sent to the controller like any other.
"""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import product
from multiprocessing import Pipe
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.motion import moveit_scene
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.planner import checked_path, free_goals, steadier_route
from skill2real_ros.motion.space import MARGIN, Space

_START_UP = 60.0  # seconds
_ANSWER = 20.0
_MARGINS = (MARGIN, MARGIN, MARGIN / 2)  # of each attempt: its search is random, and gaps narrow
_SUCCESS = 1


class MoveItPlanner:
    """`note` is given one line about each request, which says what came of it."""

    def __init__(self, urdf: str, cell: Cell, note: Callable[[str], object] = lambda _: 0) -> None:
        self._cell, self._note = cell.corrected(), note
        self._parameters = moveit_scene.parameters(Kinematics(urdf, cell), cell)
        self._start()

    def __call__(self, space: Space, start: Array, goals: list[Array]) -> list[Array]:
        if self._process.poll() is not None:
            self._start()
        began, attempts, why = time.monotonic(), 0, ""

        def tell(what: str) -> None:
            tried = f"{attempts} attempt{'s' * (attempts > 1)}"
            self._note(f"MoveIt: {what}, in {tried} and {time.monotonic() - began:.2f} s")

        # MoveIt refuses a start that is past a limit, however slightly.
        inside = np.clip(start, space.kinematics.lower, space.kinematics.upper)
        for goal, margin in product(free_goals(space, start, goals), _MARGINS):
            attempts += 1
            self._output.truncate(0)
            request = moveit_scene.request(space, self._cell, inside, goal, margin)
            code, waypoints = self._ask(request, _ANSWER)
            if code != _SUCCESS:
                why = f"MoveIt found no path (error code {code}){self._complaint(0)}"
            elif not (legs := checked_path(space, [start, *np.array(waypoints)[:-1], goal])):
                why = "MoveIt's path would touch something, or leave the workspace"
            elif lines := steadier_route(space, legs):
                tell("straight lines in place of a path that tilts the load")
                return lines
            else:
                is_there = np.abs(goal - start).max() < 0.01
                tell("no motion" if is_there else "a detour" if legs[1:] else "a direct path")
                return legs
        tell("no path")
        raise Skill2RealError(ErrorCode.NO_PATH, why)

    def close(self) -> None:
        self._pipe.close()
        self._process.kill()
        self._process.wait(_ANSWER)
        self._output.close()

    def _start(self) -> None:
        # A healthy MoveIt prints a FATAL and an ERROR as it starts, and seven lines for each plan.
        self._output = TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._pipe, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-m", f"{__name__}_worker", str(theirs.fileno())]
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
                # It needs no other node, and would offer them services such as `save_map`.
                env=os.environ | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "OFF"},
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._ask((moveit_scene.GROUP, self._parameters), _START_UP)

    def _ask(self, request: Any, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        try:
            self._pipe.send(request)
            while not self._pipe.poll(0.02):
                raise_if_cancelled()
                if time.monotonic() > deadline:
                    raise TimeoutError(f"no answer in {seconds:g} s")
            answer = self._pipe.recv()
            if isinstance(answer, str):
                raise ChildProcessError(answer)
            return answer
        except BaseException as error:
            complaint = self._complaint(-1)
            self.close()  # a late answer must not be taken for the next request's
            if isinstance(error, EOFError | OSError):
                why = f"MoveIt failed: {str(error) or 'its process ended'}{complaint}"
                raise Skill2RealError(ErrorCode.UNAVAILABLE, why) from None
            raise

    def _complaint(self, which: int) -> str:
        """One of the errors that it printed for this request. Its codes say little."""
        self._output.seek(0)
        printed = self._output.read().decode(errors="replace")
        errors = re.findall(r"(?:\[(?:ERROR|FATAL)\].*?\]|what\(\)): +(.+)", printed)
        return f"; it said: {errors[which]}" if errors else ""
