rule: Face a drawer's handle, close across its bar, and pull.
applies_when: The hand is empty, and there is room in front of the handle.
refuted_by: The handle slips out, or the joint ends short of the goal.
parameters:
  HAND_TILT:
    value: 1.3
    range: [0.5, 1.57]
    meaning: Radians from pointing down; the largest faces the handle squarely.
    helps: [unreachable, no_path, missed, hit_neighbour]
  HANDLE_STANDOFF:
    value: 0.06
    range: [0.025, 0.1]
    meaning: Metres from the handle at which the straight approach starts.
    helps: [no_path, unreachable]
  PULL_SPEED:
    value: 0.3
    range: [0.1, 0.6]
    meaning: Share of full speed while holding the handle.
    helps: [slipped, stopped_short, unsafe_force]
  PULL_FORCE:
    value: 40.0
    range: [20.0, 100.0]
    meaning: Newtons at which to stop pulling.
    helps: [stopped_short, jammed]
