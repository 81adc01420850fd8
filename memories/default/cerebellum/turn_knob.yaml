rule: Come down on the knob, close across it, and turn the wrist.
applies_when: The hand is empty, and the knob turns about the vertical.
refuted_by: The knob ends short of the goal.
parameters:
  KNOB_SPEED:
    value: 0.15
    range: [0.1, 1.0]
    meaning: Share of full speed while turning.
    helps: [slipped, stopped_short]
