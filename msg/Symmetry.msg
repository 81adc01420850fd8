# Turns that leave a part's shape as it is.
geometry_msgs/Vector3 axis  # unit vector, through the part's position
int64 order                 # how many such turns make a full one; 0 for any angle
