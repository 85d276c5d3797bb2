"""The local marking page."""
