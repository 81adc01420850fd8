rule: Take a small part from above, carry it over the rim, lower it briskly to just above its spot
  and let go.
applies_when: The part fits between the jaws, and its place is open from above.
refuted_by: The part bounces out, or the hand meets a wall.
parameters:
  DROP:
    value: 0.008
    range: [0.002, 0.025]
    meaning: Metres above its spot at which a part is let go.
    helps: [bounced_out, unsafe_force]
  DROP_SPEED:
    value: 0.3
    range: [0.05, 0.6]
    meaning: Share of full speed on the way down.
    helps: [unsafe_force, timed_out]
