"""Outlining instruments from clicks, with SAM 2.1."""
