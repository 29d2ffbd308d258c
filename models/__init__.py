"""Everything that needs torch. The window reaches it only through jobs."""
