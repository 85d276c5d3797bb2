"""Grades a repaired copy of work that lost points. docs/second-chances.md has the rules."""
