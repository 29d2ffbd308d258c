"""Drawing contours, which the workspaces share."""
