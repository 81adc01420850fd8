rule: Build a tool pose from an approach and a closing direction, and move on lines with a guarded fallback.
applies_when: Any motion of the hand.
refuted_by: The hand does not take the pose.
