rule: Drop articles and politeness, split at each verb, and read each clause as opening, closing or
  putting. Keep every reading of a clause with several relations, for the scene to decide. Refuse a clause
  that is left over.
applies_when: Each clause moves things or works joints.
refuted_by: An instruction of that kind is not understood.
parameters: {}
