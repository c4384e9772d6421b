"""Statistics of the translations that models made of sentences.

Stored LLM translations enter, and figures leave. Start at `summary.summarise_llm`.
"""
