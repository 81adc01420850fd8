# A way in which a thing can rest. Points and directions are on the thing as it lies now.
geometry_msgs/Vector3 down   # what would point down
geometry_msgs/Vector3 along  # the longer side of its sunken outline
geometry_msgs/Point base     # the middle of that outline, at the height of the base
float64 length    # of that outline
float64 width
float64 diameter  # of the circle around it
float64 bore      # of the hole through its middle
float64 height
float64 foot      # square metres within the points that it stands on
float64 tilt      # of the side that was up when it was taught
int64 order       # of its symmetry about the vertical; 0 for any angle
Pinch[] pinches   # of what is not sunken, the narrowest first
float64 fit       # how well the depth images agree with its pose; 0 if it has no taught shape
