"""Reading text from pictures: dictionary pages and translator screenshots.

Scans enter, and entries and doubts are stored. Start at `job.read_scans`. A page goes through `pages`,
`readers` and `layout`, then the parser that `choosing` picks (`entries`, `records` or `teaching`), then
`proofing` and `keeping`.
"""
