"""Geometry: transforms, cameras, instruments, trackers, silhouettes and solvers. Lengths are millimetres."""
