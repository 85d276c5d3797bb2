"""Turns an nbgrader source notebook into an Otter master."""
