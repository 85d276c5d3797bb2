"""Moodle, Canvas, Brightspace and Gradescope, and matching their people to submissions."""
