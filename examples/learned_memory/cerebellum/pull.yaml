rule: Grip a handle and draw it along its joint, or push it with shut jaws to close.
applies_when: The hand is empty.
refuted_by: The joint ends away from the goal.
