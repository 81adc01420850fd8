# One thing in view.
string name    # from the catalogue; empty if not recognised
float64 score  # how sure the name is, at most 1
int64 region   # handle of its points, for robot/measure, robot/opening and robot/grasps
Box box
