# One way to take something, with room for the whole hand. Lengths are in metres.
geometry_msgs/PoseStamped pose
float64 width      # of what lies between the jaws
float64 opening    # jaw width to approach with
float64 depth      # of the last stretch of the approach, in which the hand may touch something
float64 floor_gap  # if not 0, feel for the floor, and close this far above it
float64 score      # from 0 to 1
Box box            # around as much as is seen of what it takes
