"""The Driver protocol over the topics and actions of a simulator's or a vendor's nodes."""
