rule: r
applies_when: a
refuted_by: f
parameters:
  DEPTH: {value: 0.02, range: [0.0, 0.06], meaning: Metres., helps: [slipped]}
  SPEED: {value: 0.5, range: [0.0, 1.0], meaning: Share., helps: [hit_rim]}
