"""One module for each LMS behind `interface`, reached through `systems`; and matching people to submissions."""
