rule: A phrase is a list, a count or a name, perhaps with words that tell alike things apart. A name that
  was never taught is refused; "thing" with a colour, a size or a place can mean what was not taught.
applies_when: The things are in view.
refuted_by: The robot goes for something other than what was named.
parameters: {}
