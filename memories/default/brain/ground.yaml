rule: Before moving, tie each phrase to a thing and a part. Take the first reading that the scene bears
  out, and let a pronoun stand for the last thing or place.
applies_when: The things are in view at the start.
refuted_by: A goal is about another thing than the one that was meant.
parameters: {}
