rule: A part is seated if its pose has it level, with its base on the floor of a seat.
applies_when: A part was to go in a pocket or on a peg.
refuted_by: A cocked part is taken to be seated.
