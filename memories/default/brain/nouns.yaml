rule: Know other names for everyday things, and their parts, kinds, traits and uses.
applies_when: A thing is not called by the name that it was taught under.
refuted_by: A name leads to a thing that people would not call so.
parameters: {}
