rule: A phrase is a taught name, perhaps with a side. Of several alike, take the one farthest to that side,
  or the middle one.
applies_when: The thing stands on the work surface, in view.
refuted_by: The robot goes for something other than what was named.
parameters: {}
