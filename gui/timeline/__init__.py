"""The timeline that all workspaces share."""
