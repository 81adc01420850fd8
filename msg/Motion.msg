# How a motion ended, judged from measured state.
string outcome  # "arrived", "contact" (a force guard fired, or the jaws met something) or "blocked"
RobotState state
