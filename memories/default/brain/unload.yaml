rule: Look at a packed part from near, pinch it squarely with the jaws barely open, and draw it straight up.
applies_when: A small part is to go from a grid or a pocket to a bin or a large surface.
refuted_by: A neighbour is knocked.
