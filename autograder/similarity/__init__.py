"""Finds work that is more alike than chance explains. It is evidence for a person, and changes no grade."""
