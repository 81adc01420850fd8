# One thing that a task asks for, and what became of it. A task also takes these in place of words.
string text      # such as "the milk in the basket"; with no relation, an instruction to be read
string relation  # such as "in" or "open"; empty if a model carried out the task
string thing     # names, which are empty where the goal has no such role
string place
string part      # of the place
string verdict   # "done", "failed" or "unsure"; empty in a plan
string reason
int32 count 1    # how many things, or times; -1 for as long as there are any
string source    # where the things are taken from: a place, "table" or "hand"
string other     # a second landmark, or a machine
float64 amount   # a distance, an angle or a time
string arm
string pose      # in which the thing is to rest, such as "upright"
float64 heading  # of its length once it has been turned, in radians
geometry_msgs/Vector3[<=1] at    # which thing: the one that lies here
geometry_msgs/Vector3[<=1] spot  # where the middle of its base is to be
string details   # JSON that the robot wrote for itself; send it back unchanged
