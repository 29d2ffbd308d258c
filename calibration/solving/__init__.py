"""Finding both mounts from contours."""
