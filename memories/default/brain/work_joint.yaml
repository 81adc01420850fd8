rule: Choose how to move a joint from its kind and its height. Look where it is after each go, until
  it is open or shut.
applies_when: The thing has a taught handle or knob.
refuted_by: It reports success while the joint is part of the way.
parameters:
  JOINT_ATTEMPTS:
    value: 4
    range: [2, 5]
    meaning: How often to move the joint before giving up.
    helps: [stopped_short, slipped, missed]
