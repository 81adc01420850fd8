rule: Press a button once for each time that it is asked for, and go by what is felt.
applies_when: A place, a fixture or a part of one is called a button.
refuted_by: The button is pressed more or less often than was asked.
parameters: {}
