"""An instrument's shape, from a CAD file or a few dimensions."""
