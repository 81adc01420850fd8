"""The loop for a Proposer outside the process: a person, or an agent with tools."""
