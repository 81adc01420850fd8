rule: Grasp a door's handle where its switch or the cameras say that it is, and follow its rail or
  hinge to the stop.
applies_when: The cell describes a machine's door by its handle.
refuted_by: The door is left short of its switch, or the wrist is loaded across the door's way.
parameters:
  DOOR_FORCE:
    value: 30.0
    range: [10.0, 80.0]
    meaning: Newtons of resistance that are taken for the door's stop.
    helps: [stopped_short, forced]
  DOOR_SPEED:
    value: 0.5
    range: [0.1, 0.8]
    meaning: Share of the tool's speed limit, at which a door is moved.
    helps: [forced, slipped, time_limit]
