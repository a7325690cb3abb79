"""What joins several jobs."""
