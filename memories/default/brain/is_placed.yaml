rule: A thing is placed if it is seen there. If it is out of sight, say so, and where to look.
applies_when: A thing is to be in, on, under or beside another.
refuted_by: It says yes while the thing is somewhere else.
parameters: {}
