string[] interface_names
float64[] values
