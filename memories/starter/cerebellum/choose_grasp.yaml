rule: Grasp a thing from above, a little below its top, across its narrowest side.
applies_when: Part of the thing fits between the jaws, and there is room above it.
refuted_by: The hand meets something on the way down, or the thing slips out.
parameters:
  GRASP_DEPTH:
    value: 0.02
    range: [0.005, 0.045]
    meaning: Preferred metres below the top.
    helps: [missed, slipped, hit_neighbour]
  CROWDING_COST:
    value: 0.0
    range: [0.0, 20.0]
    meaning: Weight of lacking room beside other things against width.
    helps: [hit_neighbour, no_path]
