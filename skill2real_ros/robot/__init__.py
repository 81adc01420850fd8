"""The one implementation of the robot API."""
