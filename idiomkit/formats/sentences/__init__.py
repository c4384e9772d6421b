"""Files of sentences and paragraphs with their translations.

Such a file enters, and records leave, or the other way round. Start at `contexts`.
"""
