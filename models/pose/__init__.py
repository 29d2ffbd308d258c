"""The instrument's pose from the picture alone, after MBAPose."""
