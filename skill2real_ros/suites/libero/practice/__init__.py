"""Practice tasks: new layouts, goals and wording for the things of a given scene."""
