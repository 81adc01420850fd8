# A digital input or output, at the end of the call that set or awaited it.
string name
bool value
float64 time  # by the driver's clock
