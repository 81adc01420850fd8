rule: Grasp a thing from above, well below its top, across its narrowest side and clear of its
  neighbours. Offer several different ways.
applies_when: Part of the thing fits between the jaws, and there is room above it.
refuted_by: The hand meets something on the way down, or the thing slips out.
parameters:
  GRASP_DEPTH:
    value: 0.0325
    range: [0.005, 0.045]
    meaning: Preferred metres below the top.
    helps: [missed, slipped, hit_neighbour]
  RIM_DEPTH:
    value: 0.02
    range: [0.005, 0.045]
    meaning: The same on a rim, below which the wall may slope.
    helps: [missed, slipped]
  CROWDING_COST:
    value: 20.0
    range: [0.0, 40.0]
    meaning: Weight of lacking room beside other things against width.
    helps: [hit_neighbour, no_path]
  APPROACH_HEIGHT:
    value: 0.04
    range: [0.02, 0.14]
    meaning: Metres above the thing's top at which the descent starts.
    helps: [no_path, hit_neighbour]
  SKEW_COST:
    value: 0.5
    range: [0.0, 2.0]
    meaning: Weight of each radian by which the jaws are askew to a thing that has corners.
    helps: [slipped]
