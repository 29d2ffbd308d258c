"""Poses as data: data sets, tracks through a video, and their scores."""
