rule: Turn left, right, front or back into a direction on the table.
applies_when: An instruction names a side.
refuted_by: The robot goes to the opposite side.
parameters:
  SEEN_FROM:
    value: camera
    choices: [camera, opposite]
    meaning: Whose left and front are meant; the scene camera's, or those of someone who faces it.
    helps: [wrong_object, wrong_place, missed_target]
