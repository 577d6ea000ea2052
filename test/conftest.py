import os

# No test, and no process that one starts, uses the user's compile cache.
os.environ["DISC_CACHE_MB"] = "0"
