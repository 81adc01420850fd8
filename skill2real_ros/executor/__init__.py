"""Checking a memory and running its entries in a sandbox."""
