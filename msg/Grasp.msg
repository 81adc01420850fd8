# One way to take hold of a region. Lengths are in metres.
geometry_msgs/PoseStamped pose
string kind        # "body" spans the thing; "rim" pinches the wall of a hollow one; "edge" an end
float64 width      # of what lies between the jaws
float64 opening    # jaw width to approach with
float64 depth      # of the tool point below the thing's top
float64 clearance  # from the open hand to the nearest other thing; negative if they overlap
