rule: Before taking a thing, empty the hand, open the way to it and take off what lies on it. Put what
  is in the way on the nearest free spot of the table.
applies_when: An operator needs room, or a thing is to be put down.
refuted_by: What was put aside is in the way of a later step.
parameters:
  WAY_MARGIN:
    value: 0.05
    range: [0.01, 0.08]
    meaning: Metres kept free around a thing that is put aside.
    helps: [hit_neighbour, no_path]
