"""An autograder zip, as the grader sees it."""
