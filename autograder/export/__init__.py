"""Fills an LMS's own grade file."""
