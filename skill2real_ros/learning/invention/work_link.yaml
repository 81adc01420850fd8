rule: Take hold of a fixture's link or push it, move it along whatever guides it, and go home.
applies_when: The hand is empty, and the fixture is taught and in view.
refuted_by: The jaws close on nothing, or the link stays behind the hand.
parameters:
  STANDOFF:
    value: 0.06
    range: [0.03, 0.1]
    meaning: Metres from which the hand comes straight at the link, and to which it backs away.
    helps: [no_path, unreachable]
  GUIDE_FORCE:
    value: 30.0
    range: [15.0, 55.0]
    meaning: Newtons of resistance that are taken for the end of the link's way.
    helps: [jammed, unsafe_force]
  GUIDE_SPEED:
    value: 0.14
    range: [0.04, 0.2]
    meaning: Share of the tool's speed limit at which the link is moved.
    helps: [jammed, unsafe_force]
