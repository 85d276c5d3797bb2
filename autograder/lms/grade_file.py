"""Until deadline.py calls read_hand_ins."""

from autograder.lms.systems import read_grade_file as read_grade_file
