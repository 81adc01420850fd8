# One look at the scene. The images themselves are on the cameras' topics.
float64 time                  # seconds on the driver's clock
string[] cameras
float64 surface               # z of the work surface, in metres
geometry_msgs/Vector3 left    # unit vectors in the base frame, as the first camera sees them
geometry_msgs/Vector3 front
