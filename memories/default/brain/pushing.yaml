rule: Push a squat thing along the table, look, and push again for what is left. If its lane is not clear, carry it.
  Whatever lies where it would end stays there.
applies_when: A thing is to be pushed or slid in some direction.
refuted_by: The thing ends short, long or aside, or another is pushed with it.
parameters:
  USUAL_PUSH:
    value: 0.125
    range: [0.03, 0.2]
    meaning: Metres by which a thing is pushed if no distance is given.
    helps: [missed_target]
