"""Measuring a particular robot, and how far results from simulation carry over to it."""
