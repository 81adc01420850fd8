rule: Build a stack from its base, take things from the top, fill a place with the longest first, use
  low drawers before high ones, and shut last.
applies_when: There are several goals, and their order was not given.
refuted_by: One goal undoes or bars another.
parameters: {}
