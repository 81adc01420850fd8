format_version: 1
offset: [0.004, -0.012, 1.0e-05]
bound: 0.02
uncertainty: 0.0011
episodes: 6
