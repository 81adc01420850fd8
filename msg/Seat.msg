# Where a part goes in a place.
string kind    # "pocket", "peg", "cell" of a grid, or all of a plain "bin" or "surface"
Box box        # from its floor to its rim or tip
bool is_round
int64 layers   # of a cell
string takes   # the only part that belongs in it, if the cell's file says
string pose    # in which that is to rest, likewise
