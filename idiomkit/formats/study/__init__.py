"""The formats of programs that people study with, each read and written in one file.

Cards become entries, and entries become cards. Start at `pleco`, the simplest.
"""
