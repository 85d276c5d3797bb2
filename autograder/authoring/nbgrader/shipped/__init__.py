"""Files that go out with a converted notebook."""
