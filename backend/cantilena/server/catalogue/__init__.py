"""What this version can do, read from the library's tables."""
