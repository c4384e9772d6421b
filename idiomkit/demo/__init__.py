"""The offline demo: starter idioms, a sample scan and a practice translator site."""
