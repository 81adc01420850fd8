rule: Carry the held thing to just above a spot, and let go.
applies_when: The hand holds something, and the spot is free.
refuted_by: The thing falls over, or ends away from the spot.
parameters:
  SET_CLEARANCE:
    value: 0.03
    range: [0.01, 0.08]
    meaning: Metres between the load's base and the spot.
    helps: [no_path, hit_rim]
  SET_CARRY_SPEED:
    value: 1.0
    range: [0.3, 1.0]
    meaning: Share of full speed with a load.
    helps: [slipped]
  LET_GO:
    value: above
    choices: [above, on contact]
    meaning: Whether to lower the load until it touches.
    helps: [off_centre, bounced_out, hit_rim, missed_target]
