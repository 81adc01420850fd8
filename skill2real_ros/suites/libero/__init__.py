"""LIBERO's suites, users' BDDL files, and practice tasks drawn from their scenes."""
