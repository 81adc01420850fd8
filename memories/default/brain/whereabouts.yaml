rule: Tell things apart by where they stand, on the table or beside others.
applies_when: A thing is described by where it is.
refuted_by: It takes a thing that stands elsewhere.
parameters: {}
