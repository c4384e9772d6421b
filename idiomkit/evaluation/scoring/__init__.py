"""From one rendering of one idiom to its score, its label and the reason."""
