"""What can be told of a notebook and its tests without running them. Second chances and diagnoses rest on it."""
