"""The trusted side of a run: it starts the processes, watches their limits and cleans up."""
