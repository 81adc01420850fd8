rule: A phrase is a list, a count or a name, perhaps with words that tell alike things apart. A name that
  was never taught means a thing that is not recognised, of the colour given.
applies_when: The things are in view.
refuted_by: The robot goes for something other than what was named.
parameters: {}
