"""Long work that reports progress and can be cancelled, in place or in a child process."""
