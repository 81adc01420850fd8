rule: Ask the robot whether words are a taught name. Counts, general nouns and logic are not names.
applies_when: Some words of an instruction may name a thing.
refuted_by: A taught name is refused, or a word such as "not" is passed over.
