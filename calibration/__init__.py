"""The layer for geometry: transforms, cameras, instruments, trackers and solvers."""
