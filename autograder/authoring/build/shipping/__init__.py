"""The build steps that ship the kit with an assignment, and fit its tests to it."""
