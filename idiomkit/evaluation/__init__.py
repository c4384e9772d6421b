"""How well machine systems translate idioms, alone and in sentences: `evaluate` and `diff`.

Renderings enter from the catalogue or from `sentences`, and `scoring` turns each into a labelled item. Rates,
a ranking and paired comparisons leave. Start reading at `evaluating.evaluate`, or at `changes.diff`.
"""
