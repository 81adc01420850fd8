# What can be said of a thing that was never taught.
string[] colors    # basic colour words that each cover a fifth of it or more, commonest first
float64 roundness  # of its outline from above: 1 for a disc, 0.64 for a square
