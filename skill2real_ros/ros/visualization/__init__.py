"""What the robot sees and intends: for RViz, a browser or a recording."""
