"""A practice translator on loopback, with the markup and the faults of the real sites."""

from idiomkit.demo.practice.faults import PASSING_FAULTS, Block, Fault
from idiomkit.demo.practice.server import PracticeSite, practice_site

__all__ = ["PASSING_FAULTS", "Block", "Fault", "PracticeSite", "practice_site"]
