"""Splitting the data, training, saving runs, and learning curves.

A split and settings enter, and a saved model leaves. Start at `job.train_run`.
"""
