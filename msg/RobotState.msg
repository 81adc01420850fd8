# What an arm feels, in its base frame.
float64 time                    # seconds on the driver's clock
geometry_msgs/PoseStamped tool  # the point between the fingertips: z approaches, y closes
float64[] joints                # radians, in the order of the robot's profile
float64 jaw_width               # metres
float64 max_jaw_width
geometry_msgs/Vector3 force     # N on the hand, without its weight and the sensor's bias
geometry_msgs/Vector3 torque    # N m about the sensor, without its bias
