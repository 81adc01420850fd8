rule: Carry a load to above a spot, lower it until it touches, let go and back away.
applies_when: The hand holds something, and the spot is open from above.
refuted_by: The thing falls over, or ends away from the spot.
parameters:
  HOVER:
    value: 0.03
    range: [0.015, 0.08]
    meaning: Metres above the spot at which the carry ends.
    helps: [no_path, hit_rim]
  LOWERING_SPEED:
    value: 0.08
    range: [0.04, 0.3]
    meaning: Share of full speed on the way down.
    helps: [unsafe_force, bounced_out]
