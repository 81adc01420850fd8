"""The parts of twin_driver."""
