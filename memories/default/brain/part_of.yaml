rule: Find a thing's parts by name, and tell what is loose and what rests on what.
applies_when: A check or an operator needs to know how things stand.
refuted_by: Furniture is moved, or a thing is pulled from under another.
parameters: {}
