"""Moved to autograder.authoring.build.kit.shipping."""

from autograder.authoring.build.kit.shipping import is_kit, is_supplied, ship, with_plain_checks

__all__ = ["is_kit", "is_supplied", "ship", "with_plain_checks"]
