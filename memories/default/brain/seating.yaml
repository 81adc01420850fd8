rule: Choose a seat and a stance, tip the part into that stance, and seat it by touch. What cannot be taken squarely
  where it lies is first put in the open.
applies_when: A part goes in a pocket, on a peg, in a grid, or on a plain surface of the cell.
refuted_by: A part is left cocked, or on another.
parameters:
  FELT_DOWN:
    value: 0.003
    range: [0.001, 0.005]
    meaning: Metres above where it should be, within which a touch shows a part to be home.
    helps: [not_seated]
