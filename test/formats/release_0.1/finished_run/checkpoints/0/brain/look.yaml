rule: r
applies_when: a
refuted_by: f
parameters:
  CAMERA: {value: scene, choices: [scene, wrist, overhead], meaning: Which., helps: [not_found]}
