rule: r
applies_when: a
refuted_by: f
