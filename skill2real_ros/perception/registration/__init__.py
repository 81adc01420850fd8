"""Finding the pose and the joints of a known shape."""
