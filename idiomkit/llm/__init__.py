"""Context-aware idiom translations from a language model, after Tang, Song, Qin and Yan (2024).

Idioms enter, and sentences, translations, scores and spans are stored. Start at
`pipeline.translate_in_context`, which runs the `steps` in a `session`.
"""
