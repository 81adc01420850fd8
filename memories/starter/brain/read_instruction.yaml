rule: Drop articles and politeness, then read "open, close, turn on or turn off X", "put X in, on or to a
  side of Y", or "take X and put it ...".
applies_when: The instruction asks for one thing to be done.
refuted_by: An instruction of that kind is not understood.
parameters: {}
