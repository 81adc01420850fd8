rule: Look for a named thing, if need be among the pieces of things that touch, and then with the arms
  out of the way.
applies_when: The thing is in the catalogue.
refuted_by: It returns another thing than the one named.
