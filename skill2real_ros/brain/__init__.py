"""The way of an instruction: machinery that names no object or task. A memory supplies the rest."""
