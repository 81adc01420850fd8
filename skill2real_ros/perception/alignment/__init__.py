"""Checking where the cameras stand, against the robot, the work surface and each other."""
