rule: Grip a knob from above and turn it about its axis.
applies_when: The hand is empty.
refuted_by: The knob ends away from the goal.
