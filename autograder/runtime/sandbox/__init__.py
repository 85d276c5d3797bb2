"""Confinement: Landlock, a seccomp filter, resource limits and no capabilities."""
