"""Students' answers: finding, showing and grouping them, and hiding whose they are."""
