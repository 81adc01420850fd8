rule: A rule.
applies_when: Always.
refuted_by: Nothing.
