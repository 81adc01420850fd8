"""The table of nodes as a launch description. Only the launch files import this."""

import os
import sys
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
)
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch.launch_description_sources import AnyLaunchDescriptionSource
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from skill2real_ros.config import Cell
from skill2real_ros.ros.bringup.preflight import admitted_memory
from skill2real_ros.ros.bringup.rviz import configuration_file
from skill2real_ros.ros.bringup.settings import ARGUMENTS, DESCRIPTIONS, Settings, Target
from skill2real_ros.ros.bringup.vendors import Include, vendor_includes
from skill2real_ros.ros.transport import transport_environment


def describe(target: Target, **overrides: Any) -> LaunchDescription:
    """`overrides` replace the target's defaults."""
    defaults = Settings.parse({"target": target} | overrides)

    def start(context: LaunchContext) -> list[Any]:
        given = {name: context.launch_configurations[name] for name in ARGUMENTS[target]}
        settings = Settings.parse(given | {"target": target})
        admitted_memory(settings)
        cell = settings.load_cell()
        vendors = vendor_includes(settings, get_package_share_directory)
        viewer = [_rviz(settings, cell)] if settings.rviz else []
        actions = [*(a for include in vendors for a in _vendor(include)), *_nodes(settings)]
        return _after(vendors[0].before_launch if vendors else (), [*actions, *viewer])

    arguments = [
        DeclareLaunchArgument(
            name, default_value=str(getattr(defaults, name)), description=DESCRIPTIONS[name]
        )
        for name in ARGUMENTS[target]
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])


def _nodes(settings: Settings) -> list[Any]:
    return [
        Node(
            package="skill2real_ros",
            executable=name,
            namespace=settings.namespace,
            parameters=[{k: ParameterValue(v, value_type=type(v)) for k, v in parameters.items()}],
            additional_env=settings.environment,
            output="screen",
            on_exit=Shutdown(),
        )
        for name, parameters in settings.nodes().items()
    ]


def _vendor(include: Include) -> list[Any]:
    source = AnyLaunchDescriptionSource(include.launch)
    launch = IncludeLaunchDescription(source, launch_arguments=include.arguments.items())
    variables = [SetEnvironmentVariable(*pair) for pair in include.environment.items()]
    # A vendor has arguments with the same names as ours, and other meanings.
    actions = [GroupAction([*variables, launch], forwarding=False)]
    if include.spawner:
        spawner = Node(
            package="controller_manager", executable="spawner", arguments=include.spawner
        )
        actions += _after(include.before_spawner, [spawner])
    return actions


def _after(step: tuple[str, ...], actions: list[Any]) -> list[Any]:
    if not step:
        return actions

    def go_on(ending: Any, context: LaunchContext) -> list[Any]:
        return [Shutdown()] if ending.returncode or context.is_shutdown else actions

    command = [sys.executable, "-m", "skill2real_ros.ros.bringup.prelude", *step]
    return [ExecuteProcess(cmd=command, name=step[0], output="screen", on_exit=go_on)]


def _rviz(settings: Settings, cell: Cell) -> Any:
    # Importing pip's OpenCV points Qt at its own plugins, with which RViz cannot start.
    stray = {n: "" for n, path in os.environ.items() if n.startswith("QT_") and "/cv2/" in path}
    return Node(
        package="rviz2",
        executable="rviz2",
        namespace=settings.namespace,
        arguments=["-d", str(configuration_file(cell))],
        remappings=[("/tf", "tf"), ("/tf_static", "tf_static"), ("/clock", "clock")],
        parameters=[{"use_sim_time": settings.target == "sim"}],
        additional_env=settings.environment | transport_environment() | stray,
    )
