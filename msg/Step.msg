# One finished call that a skill made to the robot, or a line that it printed (call "print").
float64 time      # latest known time on the driver's clock, in seconds
string skill      # the entry that made the call
string call
string arguments  # for people to read
string result
string reason     # if the result is an error
