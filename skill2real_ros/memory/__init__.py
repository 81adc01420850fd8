"""Memories: folders of skills, with a manifest and a ledger."""
