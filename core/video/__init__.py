"""Exact frames from ordinary video files."""
