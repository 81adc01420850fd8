"""Which of the vendors' launch files a cell needs, and with what arguments."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from skill2real_ros.config import Cell, VendorDriver
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.transport import transport_environment

_NO_ARM = "127.0.0.1"  # a mock needs an address, and never uses it
_PACKAGE = "package://"
_OUR_ROBOTIQ = "config/drivers/ur_robotiq.urdf.xacro"
_ACTIVATION = "start the gripper, which opens and closes its jaws and drops what they hold"


@dataclass(frozen=True)
class Include:
    launch: str
    arguments: dict[str, str]
    spawner: list[str]  # arguments of controller_manager's spawner, if it is needed
    environment: dict[str, str] = field(default_factory=dict)
    # Steps of `prelude.py`, each with its argument.
    before_launch: tuple[str, ...] = ()
    before_spawner: tuple[str, ...] = ()


def vendor_includes(settings: Settings, share: Callable[[str], str]) -> list[Include]:
    """Empty to attach to running drivers. `share` gives a package's share folder."""
    if settings.target != "hardware" or not (settings.robot_ip or settings.use_mock_hardware):
        return []
    cell = settings.load_cell()
    if not cell.profile.driver:
        raise _refusal(f"the profile of {cell.robot} names no driver")
    if settings.namespace.strip("/") or cell.second_arm:
        raise _refusal("the vendors' launch files cannot be moved into a namespace")
    values = {
        "robot_ip": settings.robot_ip or _NO_ARM,
        "use_mock_hardware": _word(settings.use_mock_hardware),
        "kinematics": cell.kinematics,
    }
    own = {name: _word(value) for name, value in cell.driver_arguments.items()}
    arm = _include(cell.profile.driver, values, own, share)
    if not settings.use_mock_hardware:
        arm = _sparing_the_jaws(_prepared(arm, cell), cell.profile.driver, settings.mode, share)
    return [arm, *_cameras(cell, share)]


def _prepared(arm: Include, cell: Cell) -> Include:
    if cell.profile.is_ur:
        return replace(arm, before_spawner=("program", cell.profile.running_topic))
    if cell.profile.is_franka:
        return replace(arm, before_spawner=("reflexes", str(cell.max_force)))
    return arm


def _sparing_the_jaws(
    arm: Include, driver: VendorDriver, mode: str, share: Callable[[str], str]
) -> Include:
    """A Robotiq's driver activates it on starting, and it then runs through its whole stroke."""
    description = arm.arguments.get("description_file", "")
    if mode == "run" or "robotiq" not in f"{driver.controllers} {description}".lower():
        return arm
    if mode == "confirm":
        return replace(arm, before_launch=("confirm", _ACTIVATION))
    if description != str(PurePosixPath(share("skill2real_ros"), _OUR_ROBOTIQ)):
        raise _refusal(f"mode plan never moves, and this driver would {_ACTIVATION}")
    return replace(arm, arguments=arm.arguments | {"mock_sensor_commands": "true"})


def _cameras(cell: Cell, share: Callable[[str], str]) -> list[Include]:
    """A camera whose topics the cell overrides is somebody else's to start."""
    drivers = {
        name: camera.profile.driver
        for name, camera in cell.cameras.items()
        if camera.profile.driver
        and camera.color_topic == camera.profile.color_topic.replace("{name}", name)
    }
    if len({cell.cameras[name].serial for name in drivers} - {""}) < len(drivers) > 1:
        why = "several cameras need a serial each, or their drivers may swap them"
        raise Skill2RealError(ErrorCode.INVALID_FILE, why)
    includes = (
        _include(driver, {"name": name, "serial": cell.cameras[name].serial}, {}, share)
        for name, driver in drivers.items()
    )
    return [replace(include, environment=transport_environment()) for include in includes]


def _include(
    driver: VendorDriver, values: dict[str, str], own: dict[str, str], share: Callable[[str], str]
) -> Include:
    def resolve(text: str) -> str:
        for name, value in values.items():
            text = text.replace(f"{{{name}}}", value)
        if not text.startswith(_PACKAGE):
            return text
        package, _, rest = text.removeprefix(_PACKAGE).partition("/")
        return str(PurePosixPath(share(package), rest))

    arguments = {name: resolve(text) for name, text in (driver.arguments | own).items()}
    file = ["--param-file", resolve(driver.controllers_file)] if driver.controllers_file else []
    return Include(
        resolve(driver.launch),
        {name: text for name, text in arguments.items() if text},  # or else the vendor's default
        driver.controllers and [*driver.controllers, *file],
    )


def _word(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _refusal(why: str) -> Skill2RealError:
    advice = "start the drivers yourself, and leave out robot_ip"
    return Skill2RealError(ErrorCode.INVALID_ARGUMENT, f"{why}; {advice}")
