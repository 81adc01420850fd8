rule: Grasp a solid thing across its narrowest way, where the hand has room.
applies_when: The hand is empty and the thing fits between the jaws.
refuted_by: The thing turns or drops as it is raised.
parameters:
  GRASP_DEPTH:
    value: 0.024
    range: [0.008, 0.04]
    meaning: Metres of the tool point below the thing's top.
    helps: [slipped, missed]
