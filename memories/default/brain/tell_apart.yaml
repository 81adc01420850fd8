rule: Of several alike, take the one farthest to a side, in the middle, of a size or outline, or in a
  relation to a landmark.
applies_when: The things differ clearly in that respect.
refuted_by: The robot goes for a twin of what was meant.
parameters: {}
