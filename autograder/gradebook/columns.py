"""The columns of final_grades.csv: the file, one for each question, the rest of Otter's, and then ours."""

FILE_NAME = "final_grades.csv"
FILE = "file"
TOTAL, SHARE, STATUS = "total_points_earned", "percent_correct", "grading_status"
STUDENT, PENALTY, UNMARKED, NOTES = "student", "late_penalty", "unmarked", "notes"
AFTER_QUESTIONS = (TOTAL, SHARE, STATUS, STUDENT, PENALTY, UNMARKED, NOTES)
RESERVED = (FILE, *AFTER_QUESTIONS)  # no question may have one of these names
MAXIMA_ROW = "points-per-question"
