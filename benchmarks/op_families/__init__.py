"""Each family of ops, at a usual size and at ten times that."""
