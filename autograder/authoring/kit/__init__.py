"""The `gradekit` that is installed, and the examples that `autograder new` starts from."""
