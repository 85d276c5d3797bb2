"""Moodle: its files, and its web services."""
