rule: Open a shut drawer from which something is to be taken, before that is looked for.
applies_when: An instruction takes a thing out of a drawer.
refuted_by: The thing is reported missing while its drawer is shut.
