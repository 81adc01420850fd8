rule: Take a small part, turn it so that the top of its face points a given way, and set it down by
  touch.
applies_when: The part was taught with a face, or any way will do.
refuted_by: The part ends askew.
