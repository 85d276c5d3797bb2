"""Runs sealed tests against a stand-in for the student's namespace, and adds up points."""
