# One thing that an instruction asks for, and what became of it.
string text      # such as "the milk in the basket"
string relation  # such as "in" or "open"; empty if a model carried out the task
string thing     # names, which are empty where the goal has no such role
string place
string part
string verdict   # "done", "failed" or "unsure"; empty in a plan
string reason
