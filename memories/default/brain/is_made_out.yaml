rule: Before a task begins, look from near into pockets, and at a grid that holds something.
applies_when: The cell has a place with pockets or a grid.
refuted_by: A part that lies in a pocket is not found.
