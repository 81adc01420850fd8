rule: Hand the instruction to the planner, with all that the other entries know.
applies_when: Always.
refuted_by: It reports success while a goal does not hold.
parameters: {}
