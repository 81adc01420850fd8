"""The kinds of goal that a job's task can set, one to a file."""
