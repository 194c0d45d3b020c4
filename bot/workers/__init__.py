"""Where calculations run: the pool, its queues, and a worker."""
