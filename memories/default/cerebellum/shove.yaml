rule: Get behind a thing, leaning as far as its way requires, and push it with the fingertips.
applies_when: The hand is empty, and there is room behind the thing.
refuted_by: The thing veers away, or tips over.
parameters:
  SHOVE_GAP:
    value: 0.03
    range: [0.0, 0.07]
    meaning: Metres between the jaws while pushing.
    helps: [off_centre]
