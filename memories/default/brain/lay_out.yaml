rule: Put named parts in a row from left to right, each upright, and move any that is not in its
  slot until all are.
applies_when: The instruction asks for an order or a row, on a level place.
refuted_by: The row has another order, or a part in it is upside down.
parameters:
  ROW_GAP:
    value: 0.045
    range: [0.005, 0.08]
    meaning: Metres between neighbours in a row, which leave room for a finger.
    helps: [hit_neighbour, undid_work]
