rule: Keep the order in which things were said, but open before filling, fill before closing, move a base
  before what goes on it, move a thing before a door or drawer opens over it,
  and put large things in before small ones.
applies_when: There is more than one goal.
refuted_by: A step undoes an earlier one, or finds its place shut.
parameters: {}
