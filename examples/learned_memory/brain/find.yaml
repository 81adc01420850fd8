rule: Find the thing or part that a phrase names, by name, size and side.
applies_when: A phrase names something on the table.
refuted_by: Another thing is taken.
