rule: Tell things apart by colour, size and outline.
applies_when: A thing is described by how it looks.
refuted_by: It takes a thing that does not look so.
parameters: {}
