"""Learn executable robot skills in simulation and run them, frozen, over ROS 2."""

__version__ = "0.1.0"
