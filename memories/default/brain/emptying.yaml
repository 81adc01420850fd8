rule: Take a heap apart one part at a time, going by what is seen now, until every spot of its floor has been seen from
  near. Parts that must be told apart are first laid on the table.
applies_when: A set lies in a heap, or everything is to be cleared.
refuted_by: A part is left where the space was said to be empty, or ends in a wrong place.
parameters:
  MOST_PARTS:
    value: 200
    range: [20, 400]
    meaning: Parts that are taken from one heap.
    helps: [gave_up]
  STINT:
    value: 40.0
    range: [0.0, 45.0]
    meaning: Seconds for which it goes on from part to part before it looks over the whole cell again.
    helps: [timed_out, hit_obstacle]
  LAYING_ROOM:
    value: 0.06
    range: [0.02, 0.12]
    meaning: Metres of bare table around the spot at which a part is laid down, if there is that much.
    helps: [wrong_object, timed_out]
