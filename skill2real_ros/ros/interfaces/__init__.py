"""Clients and servers of the stack's own services and actions."""
