"""Reading a translator's result box.

A screenshot enters, and its translations leave. Start at `result_box.read_result_box`.
"""
