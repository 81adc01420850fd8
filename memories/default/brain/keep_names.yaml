rule: A taught name is one word, whatever articles, relations or dots it has. Any other word must have
  a use, or the instruction is refused.
applies_when: Before an instruction is read.
refuted_by: A part that was taught cannot be asked for, or a word is passed over.
parameters: {}
