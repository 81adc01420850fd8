rule: Count what was recognised, and whatever else is neither a sliver nor a piece of that.
applies_when: The cameras see the table.
refuted_by: A real thing is passed over, or a fragment is taken for one.
