rule: Know the verbs, relations, sides and states in which people ask for things to be moved or worked.
applies_when: Any instruction is read.
refuted_by: A verb that asks for something else is taken for one of these.
parameters: {}
