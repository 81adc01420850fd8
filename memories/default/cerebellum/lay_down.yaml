rule: Take an upright thing from the side, tip it over in the hand, and put it down lying.
applies_when: The thing is slim enough to be held across its body, and there is room beside it.
refuted_by: The thing swings in the jaws, or rolls away.
parameters:
  SIDE_LEAN:
    value: 1.25
    range: [0.9, 1.57]
    meaning: Radians from pointing down with which the hand comes in.
    helps: [gave_up, toppled]
