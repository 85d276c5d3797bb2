"""The warm parent and the fork servers below it."""
