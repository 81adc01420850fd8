# An entry of the memory.
string name
string layer  # "cerebellum" or "brain"
string signature
string rule
string applies_when
string refuted_by
