rule: Read a row of printed tiles from left to right, and choose loose tiles that make it a true equation,
  or that add up to a number.
applies_when: Tiles are named after their prints, which are digits, plus, minus and equals.
refuted_by: The row ends as a false equation, or the tiles add up to another number.
parameters:
  WIDE_GAP:
    value: 1.6
    range: [1.3, 1.9]
    meaning: Times the closest spacing in a row, beyond which a tile may be missing between two.
    helps: [not_understood]
