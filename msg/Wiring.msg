# What one signal means to a machine.
string role  # such as "start", "busy" or "door open"
string name  # of the signal
bool value   # that it has in this role
