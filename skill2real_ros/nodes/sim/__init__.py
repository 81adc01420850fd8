"""The parts of sim_driver."""
