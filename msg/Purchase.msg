# How the jaws stand to what they last closed on.
string status        # "empty", "firm", "slipped" (they still have some of it) or "lost"
float64 jaw_change   # metres by which they have closed since
float64 load         # N that hang from them now
float64 carried      # the most N that have hung from them, at the end of a free motion
