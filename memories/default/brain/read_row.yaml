rule: Read an instruction for a row as the names of its parts, in their order, and its place.
applies_when: The instruction says to lay out, line up or arrange, or speaks of an order or a row.
refuted_by: The names come in another order than they were said.
