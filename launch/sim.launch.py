"""The simulator, the robot API and the skill executor: the same nodes as `skill2real up sim`."""

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext, LaunchDescription
from skill2real_ros.nodes.table import DESCRIPTIONS, SIM_ENVIRONMENT, Settings


def start_nodes(context: LaunchContext) -> list[Node]:
    settings = Settings.parse({name: context.launch_configurations[name] for name in DESCRIPTIONS})
    return [
        Node(
            package="skill2real_ros",
            executable=name,
            namespace=settings.namespace,
            parameters=[{k: ParameterValue(v, value_type=type(v)) for k, v in parameters.items()}],
            additional_env=SIM_ENVIRONMENT,
            output="screen",
            on_exit=Shutdown(),
        )
        for name, parameters in settings.nodes().items()
    ]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(name, default_value=str(getattr(Settings, name)), description=text)
        for name, text in DESCRIPTIONS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start_nodes)])
