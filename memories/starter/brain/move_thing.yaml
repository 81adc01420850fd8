rule: Pick the thing up, put it in its place, and go home.
applies_when: One thing is to go in, on or beside another.
refuted_by: The thing ends somewhere else.
parameters: {}
