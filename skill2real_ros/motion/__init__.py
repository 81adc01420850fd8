"""Kinematics, collision checking, planning and timing."""
