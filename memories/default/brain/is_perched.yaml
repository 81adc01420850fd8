rule: A taught part that is seen much taller than its least side, and as tall as none of its sides, stands on something.
applies_when: What bears a part may be hidden under it.
refuted_by: A part that rests on the table at a slant is taken for stacked.
parameters: {}
