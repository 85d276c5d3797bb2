"""Views of the gradebook: the table, student feedback and staff pages."""
