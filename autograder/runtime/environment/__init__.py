"""The Python, with the course's libraries, in which submissions run."""
