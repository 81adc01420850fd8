rule: Drop articles and politeness, split at each verb, read each clause as opening, closing or putting,
  and let "it" stand for the last thing or place.
applies_when: Each clause moves one thing or works one joint.
refuted_by: An instruction of that kind is not understood.
parameters: {}
