# A taught part of a thing: a handle, a surface, or a hollow from its floor to its rim.
string name
Box box
geometry_msgs/Vector3 facing  # unit vector to the side from which it is reached
string joint                  # that moves it: "none", "slide" or "hinge"
geometry_msgs/Vector3 axis    # it opens along this, or turns about it by the right-hand rule
geometry_msgs/Point pivot     # a point on a hinge's axis
float64 position              # metres or radians from shut, or from off
float64 travel                # the position when fully open
