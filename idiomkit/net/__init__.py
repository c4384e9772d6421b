"""The one HTTP stack: proxies, certificates, what a failure means, and text from outside.

Requests enter `http`, and responses leave. `failures` says whether a failure is worth another try.
"""
