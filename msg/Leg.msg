# One stretch of a motion that does not stop between its stretches.
geometry_msgs/PoseStamped pose  # where it ends
bool straight      # a straight line, which may touch things only if max_force is given
float64 speed 1.0  # share of the speed limits, in (0, 1]
float64 max_force  # N; the motion ends in "contact" above this. 0 is the cell's usual guard
