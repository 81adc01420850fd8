"""Calls to language models: capped, recorded and replayable. Only `wire` needs the extra."""
