"""Reading a model's words, and listing the replies that could not be read.

A reply enters, and its text, list, span or rating leaves. Start at `parsing`.
"""
