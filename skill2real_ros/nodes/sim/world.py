"""What sim_driver and twin_driver share: a simulator, and its services for training."""

from typing import Any

from skill2real_ros.config.randomization import Conditions, load_randomization
from skill2real_ros.core.checks import check_range
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import parse_yaml
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.servers import Fields
from skill2real_ros.sim.robots.registry import simulated
from skill2real_ros.suites.simulator import SuiteSimulator


class SimWorld:
    def __init__(
        self, settings: Settings, keeps_time_limits: bool, depth_camera: float = 0.0
    ) -> None:
        self.cell = simulated(settings.load_cell())
        self._keeps_time_limits = keeps_time_limits
        self._randomization = load_randomization(settings.randomize)
        self.simulator = SuiteSimulator.of(self.cell, settings.scene, settings.state)
        for camera in self.cell.cameras:
            self.simulator.loaded.require_camera(camera)
        self.simulator.depth_camera = depth_camera
        if (conditions := self._own_draw(settings.scene, settings.state, 0)) or depth_camera:
            self.simulator.reset(settings.scene, settings.state, conditions=conditions)

    def reset(self, request: Any) -> Fields:
        check_range("time_limit", request.time_limit, 0, 1e6)
        episode = (request.scene, request.state, request.placement)
        given = request.conditions and parse_yaml(Conditions, request.conditions, "conditions")
        own = self._own_draw(*episode)
        if given and own and self._randomization and self._randomization.same_every_episode:
            given = own.model_copy(update=given.model_dump(exclude_defaults=True))  # the same robot
        limit = request.time_limit * self._keeps_time_limits
        return {"instruction": self.simulator.reset(*episode, limit, given or own)}

    def evidence(self, request: Any) -> Fields:
        evidence, video = self.simulator.finish(request.video, request.frames)
        return {"evidence": evidence.model_dump_json(), "video": video}

    def signal(self, request: Any) -> Fields:
        if request.name not in self.cell.signals:
            raise unknown_name(ErrorCode.UNKNOWN_SIGNAL, "signal", request.name, self.cell.signals)
        if request.write:
            self.simulator.set_signal(request.name, request.value)
        return {"value": self.simulator.signal(request.name)}

    def _own_draw(self, scene: str, state: int, placement: int) -> Conditions | None:
        ranges = self._randomization
        return ranges.draw("evaluation", scene, state, placement) if ranges else None
