rule: Pick a thing up after all other goals, and keep it in the hand.
applies_when: A thing is to be picked up, and no place is given.
refuted_by: It says yes while the jaws are empty.
parameters: {}
