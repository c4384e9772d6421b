"""The dataset folder: its records, journal and evidence, and the corrected view that stages read."""
