"""Open-set activity recognition."""
