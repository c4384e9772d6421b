"""Measuring a dataset: PETCI's tables, changes between snapshots, idioms in corpora, and LLM scores."""
