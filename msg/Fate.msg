# What became of one thing that a task dealt with.
string thing                # its taught name; empty if it was not recognised
geometry_msgs/Point found   # where it lay, in the base frame
string place                # where it went; empty if it was left
string why                  # it was left
