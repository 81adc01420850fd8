# One of the cell's arms.
string name                 # empty if the cell has one arm, and does not name it
geometry_msgs/Vector3 base  # in the first arm's base frame
bool has_jaws
bool has_wrench
float64 max_force           # N; the cell's limit, above which no guard may be set
bool carries_all_cameras    # so the robot sees only where this arm has been
bool has_suction            # a cup, which `grip` switches and `slip` reads
