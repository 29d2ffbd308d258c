"""One instrument's pose and joint angles from its contour."""
