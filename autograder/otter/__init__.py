"""Reading an autograder zip, and every use of Otter's internals."""
