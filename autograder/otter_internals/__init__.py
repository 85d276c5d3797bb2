"""Every use of Otter's internals, in one place."""
