# A machine, as the cell describes it.
string name
string[] synonyms
Box box                    # around its body
string chuck               # the place in which it works on a part; empty if it has none
string infeed              # the places that parts come from and go to, unless a task says
string outfeed
Wiring[] wiring
Part[] handles             # of a door that the arm works, as it stands when shut
geometry_msgs/Vector3 bar  # unit vector along that handle
float64 longest_cycle      # seconds
