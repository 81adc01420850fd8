rule: Ask for a motion, and treat a refusal as an answer, so that the caller can try another.
applies_when: There is more than one way to do something.
refuted_by: The arm moves although the answer was no.
parameters: {}
