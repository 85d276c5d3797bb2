"""Canvas: its files, and its REST API."""
