rule: Before a door or drawer moves, or a thing is slid in, put aside whatever stands in the way, clear
  of every place that the task still needs.
applies_when: What is in the way can be lifted, and there is room on the table.
refuted_by: A door or drawer knocks something over, or the thing that was put aside is in the way again.
parameters:
  WAY_MARGIN:
    value: 0.05
    range: [0.01, 0.08]
    meaning: Metres kept free around a thing that is put aside.
    helps: [hit_neighbour, no_path]
