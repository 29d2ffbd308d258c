"""A study as a whole: its copies, its raters, its history and its results."""
