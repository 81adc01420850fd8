rule: Look from near, take the best pick slowly where it is tight, and feel for the floor beside what is thin. If no
  pick is good, drag something toward open floor and look again.
applies_when: The hand is empty, and the thing lies in a heap, against a wall, or flat and thin.
refuted_by: The jaws come up empty, or come down on a neighbour.
parameters:
  FISH_TRIES:
    value: 8
    range: [2, 16]
    meaning: Picks and drags for one thing, before it is left.
    helps: [gave_up, timed_out]
  GOOD_PICK:
    value: 0.12
    range: [0.02, 0.5]
    meaning: The score below which dragging comes first.
    helps: [missed, slipped, timed_out]
  DRAG_FORCE:
    value: 6.0
    range: [2.0, 20.0]
    meaning: Newtons with which the fingertips bear on what they drag.
    helps: [gave_up, unsafe_force]
  SECOND_THING:
    value: 0.006
    range: [0.003, 0.02]
    meaning: Metres by which the jaws may stop short of the seen width, before they are taken to hold two things.
    helps: [wrong_object, slipped]
