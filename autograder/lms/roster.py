"""Until deadline.py calls read_hand_ins."""

from autograder.lms.interface import GradeFile

Roster = GradeFile.roster
