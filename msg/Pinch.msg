# A way in which closing jaws square a thing up, and centre it.
geometry_msgs/Point middle     # between the fingertips
geometry_msgs/Vector3 closing  # unit vector
float64 width
float64 reach  # of the first arm's fingertips beyond its tool point, at that width
