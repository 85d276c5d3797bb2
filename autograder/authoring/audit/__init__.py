"""Checks that an assignment's tests are fair."""
