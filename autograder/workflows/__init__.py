"""What `grade`, `export` and the other commands do, from start to end."""
