"""Value types, geometry, errors and files, and the Robot and Driver protocols."""
