"""Kinds of gripper action, one to a file, each named as a profile's `gripper.kind`."""
