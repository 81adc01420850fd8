rule: Know the commonest verbs and relations, and tell alike things apart by their side.
applies_when: An instruction is plainly worded.
refuted_by: Such an instruction is not understood.
parameters: {}
