"""Moved to `shipping.files`."""

from autograder.authoring.build.shipping.files import is_kit as is_kit
