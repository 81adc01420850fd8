"""Where episodes run: in local processes, over ROS or on a Ray cluster."""
