"""What pyproject.toml declares, and the locks made from it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

CHECKOUT = Path(__file__).parents[1]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]


def required(*extras):
    lines = PROJECT["dependencies"] + [line for extra in extras for line in EXTRAS[extra]]
    return {canonicalize_name(each.name): each for each in map(Requirement, lines)}


def imported_packages():
    for path in (CHECKOUT / "idiomkit").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_every_dependency_has_an_upper_bound():
    for name, requirement in required(*EXTRAS).items():
        assert "<" in {bound.operator for bound in requirement.specifier}, name


def test_whatever_is_imported_is_declared():
    declared = required("models", "stanza", "dask")
    providers = {"sklearn": ["scikit-learn"]} | dict(packages_distributions())
    for package in set(imported_packages()) - {"idiomkit", *sys.stdlib_module_names}:
        assert declared.keys() & set(map(canonicalize_name, providers.get(package, [package]))), package


@pytest.mark.parametrize(("lock", "extras"), [("plain", ["dev", "dask"]), ("models", ["dev", "models"])])
def test_a_lock_pins_every_dependency_within_its_bounds_and_names_no_host(lock, extras):
    text = (CHECKOUT / f"locks/{lock}.txt").read_text("utf-8")
    pins = re.findall(r"(?m)^([\w.-]+)==(\S+)", text)
    wanted = required(*extras)
    assert wanted.keys() - {name for name, _ in pins} <= {"torch"}, "run `make lock`"
    assert all(version in wanted[name].specifier for name, version in pins if name in wanted)
    assert "://" not in text
