rule: Carry the held thing over the middle of the opening, and let go.
applies_when: The hand holds something that fits through the container's opening.
refuted_by: The thing ends outside the container, or on its rim.
parameters:
  RIM_CLEARANCE:
    value: 0.03
    range: [0.01, 0.08]
    meaning: Metres between the load's base and the rim.
    helps: [no_path]
  CARRY_SPEED:
    value: 1.0
    range: [0.3, 1.0]
    meaning: Share of full speed with a load.
    helps: [slipped]
  RELEASE:
    value: above the rim
    choices: [above the rim, low]
    meaning: Where to let go; low is as near the floor as the hand allows.
    helps: [hit_rim, bounced_out, off_centre, missed_target]
  HEADING:
    value: as picked
    choices: [as picked, along the opening]
    meaning: Whether to turn the load's long side along the opening's.
    helps: [hit_rim, off_centre, bounced_out]
