rule: Choose the recognised things that some words stand for, by kind, colour and size. What was
  never taught is never chosen.
applies_when: A rule names a set.
refuted_by: A thing is chosen that a person would not count in the set.
