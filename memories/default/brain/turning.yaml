rule: Turn a thing about the vertical where it stands, and take the hand's own turn as the measure unless its outline says otherwise.
applies_when: A loose thing is to be rotated.
refuted_by: It says yes though the thing slipped round in the jaws.
parameters: {}
