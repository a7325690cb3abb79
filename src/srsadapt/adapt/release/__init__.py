"""Writing a release under `datasets/<lang>/`."""
