"""Text, dates, sheets, files and errors, which every stage needs."""
