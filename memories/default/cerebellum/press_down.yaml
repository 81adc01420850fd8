rule: Bear on a button with shut jaws until it stands firm, and draw back.
applies_when: The hand is empty, and the arm feels force.
refuted_by: It says yes though the button was missed.
parameters:
  PRESS_FORCE:
    value: 12.0
    range: [4.0, 40.0]
    meaning: Newtons at which the button counts as pressed.
    helps: [stopped_short, unsafe_force]
