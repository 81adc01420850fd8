# The time that one kind of work took.
string name           # "moving", "gripping", "waiting", "looking", "planning" or "deciding"
float64 seconds       # for the first three, on the robot's clock, which may be a simulated one
float64 wall_seconds
