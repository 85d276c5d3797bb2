"""Builds Otter assignments and grades a class, confined and with sealed tests. See docs/api.md."""
