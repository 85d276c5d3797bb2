"""The staff application, which `autograder mark` serves."""
