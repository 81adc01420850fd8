rule: A ring goes on a post by sliding down over it, and is there when it is seen all round the post.
applies_when: A flat thing with a hole through it is to go on a slender thing that stands.
refuted_by: The ring rests on top of the post or beside it, and is reported as on it.
parameters:
  THREAD_COST:
    value: 0.3
    range: [0.1, 4.0]
    meaning: Against other operators for the same goal, of which the cheapest is tried first.
    helps: [bounced_out, hit_rim]
