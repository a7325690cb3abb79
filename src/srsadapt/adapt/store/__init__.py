"""What a workspace keeps under `curation/<lang>/`."""
