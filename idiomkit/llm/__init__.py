"""Context-aware idiom translations from a language model, after Tang, Song, Qin and Yan (2024)."""
