"""The ROS driver, the robot API over ROS, and what clients and servers share."""
