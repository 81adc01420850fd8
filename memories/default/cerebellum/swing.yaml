rule: Swing a door by pushing near its top edge. A shut one is first pulled ajar by its handle.
applies_when: The hand is empty, and the door turns about the vertical.
refuted_by: The door ends short of its goal.
parameters:
  AJAR:
    value: 0.65
    range: [0.4, 1.0]
    meaning: Radians to which a door is pulled by its handle.
    helps: [gave_up, slipped]
  SWING_SPEED:
    value: 0.3
    range: [0.1, 0.6]
    meaning: Share of full speed while touching the door.
    helps: [slipped, unsafe_force]
