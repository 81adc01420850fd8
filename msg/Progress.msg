# How far a task has got. It is empty until the first step, and if the memory states no goals.
string[] goals  # all that are known so far, in words
int32 goal -1   # the index of the one that the step serves, or -1 for none
string step     # in words
