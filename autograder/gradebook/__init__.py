"""The SQLite gradebook, and the decisions that people add to it."""
