"""The numeric corpus, which every backend runs. Choose one with --target."""
