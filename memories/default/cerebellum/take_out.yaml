rule: Take a part out of its pocket by what stands above the rim. Close a millimetre at a time, move the hand
  toward whichever finger touches first, and draw the part straight up.
applies_when: A part sits in a pocket or on a peg.
refuted_by: The fingers jam it against a wall, or it slips.
parameters:
  YIELD_FORCE:
    value: 4.0
    range: [2.0, 10.0]
    meaning: Newtons along the jaws at which the hand gives way.
    helps: [hit_rim, slipped]
