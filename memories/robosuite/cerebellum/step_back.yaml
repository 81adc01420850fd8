rule: Draw the hand up and back toward its own base, where it hides least.
applies_when: The hand points down, and nothing stands between it and there.
refuted_by: The hand still cuts a thing in two in the cameras' view.
parameters:
  FOLDED_REACH:
    value: 0.3
    range: [0.25, 0.45]
    meaning: Metres from the base, seen from above.
    helps: [gave_up]
  FOLDED_HEIGHT:
    value: 0.33
    range: [0.2, 0.5]
    meaning: Metres above the base.
    helps: [gave_up]
