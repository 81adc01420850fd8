rule: Pinch a part one way and then at right angles, so that the jaws centre it and square it up.
applies_when: A part must be put somewhere more exactly than the cameras see it.
refuted_by: The part is off centre in the hand.
parameters:
  PINCH_PLAY:
    value: 0.012
    range: [0.006, 0.025]
    meaning: Metres by which the jaws open wider than the part.
    helps: [missed, hit_neighbour]
