rule: A part goes in the free pocket that fits it best, in the stance that does. A grid is filled layer by layer, and a
  plain surface gets a grid that suits the part.
applies_when: A place has pockets, pegs or a grid, is barely larger than the part, or a pose or a pattern was asked for.
refuted_by: A part takes another's pocket, or a place is called full that has room.
