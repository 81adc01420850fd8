# What lies in a space, whether or not it is recognised.
Box[] lumps                        # things that touch make one
geometry_msgs/Vector3[] unseen     # where something could lie unnoticed
geometry_msgs/Vector3[] levels     # the highest point in each square of a 2 cm grid
geometry_msgs/PoseStamped[] views  # of the tool, from which its camera sees it; the best first
Pick[] picks                       # the best first
Push[] pushes                      # that may free something, if no pick is good
