"""The operator's page, which `skill2real view` serves."""
