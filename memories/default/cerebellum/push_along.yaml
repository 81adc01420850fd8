rule: Come down behind a thing with the fingertips a little apart, and push it low down on a straight line.
applies_when: The hand is empty, the thing is squat, and its way is clear.
refuted_by: The thing veers away or tips over.
parameters:
  FINGERTIP:
    value: 0.01
    range: [0.004, 0.02]
    meaning: Metres from the middle of a fingertip to its edge.
    helps: [stopped_short, hit_neighbour]
  PUSH_SPEED:
    value: 0.2
    range: [0.05, 0.5]
    meaning: Share of full speed while pushing.
    helps: [toppled, unsafe_force]
