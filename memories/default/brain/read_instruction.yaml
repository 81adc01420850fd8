rule: Drop articles and politeness, then read "take X and put it in Y" or "put X in Y".
applies_when: The instruction moves one thing into one container.
refuted_by: An instruction of that kind is not understood.
parameters: {}
