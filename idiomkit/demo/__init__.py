"""The offline demo: starter idioms, a sample scan and a practice translator site.

An empty folder enters, and a dataset with its report leaves. Start at `job.run_demo`.
"""
