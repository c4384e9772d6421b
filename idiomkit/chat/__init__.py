"""The client for an OpenAI-compatible server: requests, costs, pacing and batches.

Questions enter, and checked answers leave, each paid for once. Start at `job.ask_all`. `asker` repeats a
question after an unusable reply, and `client` gets a reply from the journal or the server.
"""
