"""The arms and grippers that stand in for a profile."""
