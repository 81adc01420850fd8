"""The `skill2real` command. Heavy libraries load inside commands, to keep `--help` quick."""
