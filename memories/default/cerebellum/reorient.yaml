rule: Take a part with the hand leaning one way, and set it down with the hand leaning the other.
applies_when: A part must rest on another side, up to about a quarter turn away.
refuted_by: The part falls back, or over.
parameters:
  MOST_TURN:
    value: 1.85
    range: [1.57, 2.1]
    meaning: Radians by which one grasp turns a part. It falls through the rest.
    helps: [wrong_pose, hit_obstacle]
