rule: Move a drawer with shut jaws, leaning over whatever stands before it. Feel for the end of its
  travel.
applies_when: The hand is empty, and the drawer runs freely.
refuted_by: The drawer ends short of its goal.
parameters:
  PUSH_LEAN:
    value: 0.85
    range: [0.5, 1.3]
    meaning: Radians from pointing down.
    helps: [gave_up, hit_neighbour]
  DRAG_PRESS:
    value: 0.003
    range: [0.001, 0.006]
    meaning: Metres past the first touch to which a dragged handle is pressed.
    helps: [stopped_short, missed]
