# A stroke of the shut jaws, which bear on the top of a thing and drag it.
geometry_msgs/PoseStamped pose  # at which it starts, and which is reached along the tool's axis
geometry_msgs/Vector3 shift
float64 depth  # of the last stretch of the approach, in which the hand may touch something
