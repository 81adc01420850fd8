"""Writing a skill for a mechanism with no model: rehearse, explore by touch, and write it down."""
