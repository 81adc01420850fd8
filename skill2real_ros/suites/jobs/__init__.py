"""Simulated copies of users' cells, built from a job's file."""
