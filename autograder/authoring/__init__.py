"""A master notebook in; handouts and a proven zip out."""
