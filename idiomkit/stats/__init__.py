"""Measuring a dataset: PETCI's tables, idioms in corpora, and LLM scores.

A dataset enters, and figures leave, for `stats` to print and `report` to draw. Each subpackage has one
subject, and `records` gives flat records for notebooks.
"""
