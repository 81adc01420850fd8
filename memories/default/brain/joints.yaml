rule: Turn a knob, swing a door, push a drawer until it is felt to be home, and pull it open or else drag
  it. Clear its way first.
applies_when: Something is to be opened, shut, or switched on or off.
refuted_by: It says yes while the joint is not far enough.
parameters:
  JOINT_ATTEMPTS:
    value: 4
    range: [2, 5]
    meaning: How often to move the joint in one way before giving that up.
    helps: [stopped_short, slipped, missed]
  PULL_COST:
    value: 1.0
    range: [0.2, 8.0]
    meaning: Of opening a drawer by a grasp on its handle. The cheapest way is tried first.
    helps: [slipped, missed, no_path]
  DRAG_COST:
    value: 2.5
    range: [0.2, 8.0]
    meaning: Of opening a drawer by pressing on its handle.
    helps: [slipped, missed, no_path]
