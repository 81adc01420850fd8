rule: Read an instruction about sets as rules, each with the words for its things and one open
  place. What the rules cannot say is left to the reading of single goals.
applies_when: The instruction speaks of all, each, the rest or plurals, or asks to sort.
refuted_by: A part goes to a place that the words did not give it.
parameters:
  PART_SIZE:
    value: 0.07
    range: [0.04, 0.15]
    meaning: Metres beyond which things of one named kind are planned together, as single goals.
    helps: [hit_rim, gave_up]
