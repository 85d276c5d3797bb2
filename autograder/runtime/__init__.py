"""The processes in which submissions and tests run."""
