rule: Take a flat, round thing just inside its rim, where that is thin enough to tip up between the jaws.
  Carry it high, and roll the hand so that it lands nearly level.
applies_when: The thing is too wide for the jaws, and its rim rises a little.
refuted_by: The rim slips out, or the thing lands upside down.
parameters:
  DISH_INSET:
    value: 0.008
    range: [0.004, 0.03]
    meaning: Metres inside the edge at which the jaws close.
    helps: [slipped, missed]
  DISH_ROLL:
    value: 0.7
    range: [0.4, 1.2]
    meaning: Radians by which the hand rolls after the lift.
    helps: [off_centre, hit_rim]
  THICK_RIM:
    value: 0.012
    range: [0.005, 0.015]
    meaning: Metres between the jaws from which a rim creeps out of them.
    helps: [slipped]
  RIM_STEP:
    value: 0.2
    range: [0.1, 0.6]
    meaning: Radians round the rim from one try to the next.
    helps: [slipped]
  CARE:
    value: 0.5
    range: [0.2, 1.0]
    meaning: Share of full speed with a load that is only just held.
    helps: [slipped]
