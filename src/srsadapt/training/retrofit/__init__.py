"""Teaching a word model what terminologies and dictionaries know."""
