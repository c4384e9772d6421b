"""Importers and exporters, one format a file. `registry` lists them."""
