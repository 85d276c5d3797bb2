"""Moved to `shipping`."""
