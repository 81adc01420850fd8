# A way in which closing jaws square a thing up, and centre it.
geometry_msgs/Point middle     # between the jaws, at the height of the thing's base
geometry_msgs/Vector3 closing  # unit vector
float64 width
