rule: Know the words in which people ask for poses, pallets and kits.
applies_when: Any instruction is read.
refuted_by: Words that name a thing are taken for a pose.
parameters: {}
