"""The Calibrate workspace."""
