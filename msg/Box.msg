# An upright bounding box, in metres, in the robot's base frame.
geometry_msgs/Point center
float64 length  # the longer horizontal side
float64 width
float64 yaw     # direction of the longer side, in radians from x, in [-pi/2, pi/2)
float64 bottom  # z of the lower face
float64 top
