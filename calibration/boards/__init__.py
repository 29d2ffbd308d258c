"""The steps that use a printed board."""
