rule: Take the arm home before judging. Bring the wrist camera over what is hidden or nearly recognised,
  and then to its side.
applies_when: Something is missing, or a check cannot tell.
refuted_by: A thing in plain view is not found.
parameters:
  CLOSE_LOOK:
    value: 0.16
    range: [0.1, 0.3]
    meaning: Metres above a thing from which the wrist camera looks at it.
    helps: [not_found]
  LOOKS:
    value: 3
    range: [0, 6]
    meaning: How many more looks to take before saying that a thing is not to be seen.
    helps: [not_found, doubted_success]
  NEARLY:
    value: 0.6
    range: [0.3, 1.0]
    meaning: The score from which a thing with no name gets a nearer look before a task begins.
    helps: [wrong_referent, wrong_object, timed_out]
