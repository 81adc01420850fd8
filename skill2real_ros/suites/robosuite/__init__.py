"""Seven of robosuite's tasks."""
