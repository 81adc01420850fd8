# Where a taught part is, and how it is turned.
geometry_msgs/PoseStamped pose  # the middle of the part, with the axes that it was taught with
geometry_msgs/Vector3 size      # along those axes
Symmetry[] symmetries
float64 fit                     # how well the depth images agree, from 0 to 1
