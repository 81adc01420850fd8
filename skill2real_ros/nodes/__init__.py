"""Thin ROS nodes over the core, and the table that says which ones make a stack."""
