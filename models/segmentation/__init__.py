"""Outlining instruments and following them through a video, with SAM 2.1."""
