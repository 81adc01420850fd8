std_msgs/Header header
string[] interface_groups
InterfaceValue[] interface_values
