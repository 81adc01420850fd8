rule: Give each part of a row its own spot, from left to right, and set it there with its print upright.
applies_when: The instruction asks for an order or a row, on a level place.
refuted_by: The row has another order, or a part in it is upside down.
parameters:
  ROW_GAP:
    value: 0.045
    range: [0.005, 0.08]
    meaning: Metres between neighbours in a row, which leave room for a finger.
    helps: [hit_neighbour, undid_work]
  ROW_PLAY:
    value: 0.009
    range: [0.004, 0.015]
    meaning: Metres from its spot within which a part counts as there.
    helps: [off_centre, doubted_success]
  ASKEW:
    value: 0.25
    range: [0.1, 0.35]
    meaning: Radians by which a print may be turned and count as upright.
    helps: [off_centre, doubted_success]
