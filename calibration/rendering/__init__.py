"""Synthetic pictures of an instrument, with exact labels."""
