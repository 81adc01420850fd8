rule: Work a machine's door, chuck and start as the cell describes them, and judge each by its
  signals. Start it only when it is shut and clamped and the hand is out, and open it only when it is idle.
applies_when: The cell describes a machine, which is to be opened, shut, clamped, started or awaited.
refuted_by: It says that the machine has run though it never became busy.
parameters:
  ANSWER:
    value: 5.0
    range: [1.0, 30.0]
    meaning: Seconds in which a chuck or a start must answer. A door that opens by itself has three times that.
    helps: [no_answer]
  DOOR_ATTEMPTS:
    value: 4
    range: [2, 6]
    meaning: How often to move a door before giving that up.
    helps: [stopped_short, slipped, missed]
