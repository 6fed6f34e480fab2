"""A folder of the compiler imports only from itself and from lower layers."""

import ast

import pytest

from tests.harness.process import ROOT

PACKAGE = ROOT / "src" / "anycc"
LAYERS = [["lib"], ["support"], ["source", "target"], ["ir"], ["c", "dialect", "opt", "backend"], ["driver"], ["host"]]
LAYER_OF = {folder: number for number, folders in enumerate(LAYERS) for folder in folders}


def imported_folders(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path}:{node.lineno}: imports are absolute"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        else:
            continue
        yield from ((node.lineno, name.split(".")[1]) for name in names if name.startswith("anycc."))


def test_every_folder_has_a_layer():
    folders = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.glob("*/**/*.py")}
    assert folders == set(LAYER_OF)


@pytest.mark.parametrize("folder", LAYER_OF)
def test_imports_go_down(folder):
    upward = [
        f"{path.relative_to(ROOT)}:{line} imports {imported}"
        for path in sorted((PACKAGE / folder).rglob("*.py"))
        for line, imported in imported_folders(path)
        if imported != folder and LAYER_OF[imported] >= LAYER_OF[folder]
    ]
    assert upward == []
