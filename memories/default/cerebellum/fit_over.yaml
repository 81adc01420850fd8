rule: Hold a ring by its tab, square it to a post, and feel the way on before sliding it down.
applies_when: The ring lies flat with a tab along its length, and the post stands upright.
refuted_by: The ring rests on top of the post, or jams on it.
parameters:
  TAB_HOLD:
    value: 0.016
    range: [0.01, 0.025]
    meaning: Metres from the end of the tab at which it is held.
    helps: [slipped, hit_rim]
  PUSH:
    value: 3.0
    range: [2.0, 8.0]
    meaning: Newtons with which the ring is pushed while it searches.
    helps: [slipped, hit_rim]
  SEARCH:
    value: 0.012
    range: [0.004, 0.025]
    meaning: Metres within which the way on is sought.
    helps: [stopped_short]
