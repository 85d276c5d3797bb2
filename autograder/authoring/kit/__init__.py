"""The build steps that give an assignment the kit, and the examples that `autograder new` starts from."""
