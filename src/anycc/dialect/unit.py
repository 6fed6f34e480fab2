"""The dialect's entry point: a Python program, with all that it imports, becomes one IR module with a `main`."""

from typing import Final

from anycc.dialect.check.calls import call_runtime, call_template, read_tag
from anycc.dialect.check.conversions import coerce, widen
from anycc.dialect.check.enums import look_up
from anycc.dialect.check.statements import Checker
from anycc.dialect.compilation import Compilation
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.entities import Builtin, Class, Constant, Module, Template
from anycc.dialect.model.loader import RUNTIME
from anycc.dialect.model.tree import Function, Node
from anycc.dialect.model.types import Instance, Kind
from anycc.dialect.options import PythonOptions
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Expr, Stmt, last_name
from anycc.ir import module as ir
from anycc.ir.function import FunctionSink
from anycc.ir.position import position_column, position_file, position_line
from anycc.lib.std.system import exists, real_path
from anycc.source.diagnostics import Diagnostics

# Loaded before anything is checked, as a class's tag depends on all of its subclasses.
_RUNTIME_MODULES: Final = ["memory", "heap", "lists", "dicts", "operations", "formatting", "startup"]
_RUNTIME_FOLDER: Final = RUNTIME.replace(".", "/")
_TYPE_NAMES: Final = ["int", "bool", "float", "tuple", "Callable", "Optional"]


def compile_python(
    path: str, options: PythonOptions, output: ir.Module, sink: FunctionSink, diagnostics: Diagnostics
) -> list[str]:
    """Fill `output`, which is empty, from the program whose main module is at `path`. Returns the files it read."""
    root, name = _place_in_package(path)
    program = Compilation(root, options, output, sink)
    try:
        for runtime in _RUNTIME_MODULES:
            program.load(RUNTIME + runtime, 0)
        main = Module(name.removesuffix(".py").replace("/", "."), False, is_main=True)
        program.modules[main.name] = main
        program.read(main, path, name, 0)
        program.finish_loading()
        _check_overrides(program)
        program.define_reachable(_make_entry(program, main).symbol)
    except DialectError as error:
        _report(program, error, diagnostics)
    for file in program.files:
        output.files.append(file.name)
    return [file.path for file in program.files]


def _place_in_package(path: str) -> tuple[str, str]:
    """The directory that imports start from, and the file's name from there."""
    directory, slash, name = path.rpartition("/")
    directory += slash
    if exists(directory + "__init__.py"):
        directory = real_path(directory or ".") + "/"
    while directory != "/" and exists(directory + "__init__.py"):
        directory, slash, package = directory[:-1].rpartition("/")
        directory += slash
        name = f"{package}/{name}"
    return directory, name


def _check_overrides(program: Compilation) -> None:
    for qualified in program.options.constants:
        owner, _, name = qualified.rpartition(".")
        module = program.modules.get(owner)
        if module is None or not isinstance(module.names.get(name), Constant):
            raise DialectError(0, f"the program has no constant '{qualified}' to replace")


def _report(program: Compilation, error: DialectError, diagnostics: Diagnostics) -> None:
    if error.position == 0:
        diagnostics.error_at("", 0, 0, error.message)
        return
    positions = [error.position] + error.callers
    while len(positions) > 1 and program.files[position_file(positions[0])].name.startswith(_RUNTIME_FOLDER):
        del positions[0]  # The fault is in how the program uses a built-in type.
    for index, position in enumerate(positions):
        file = program.files[position_file(position)]
        start = 0
        for _ in range(position_line(position) - 1):
            start = file.text.find(b"\n", start) + 1
        offset = min(start + position_column(position) - 1, file.text.find(b"\n", start))
        location = diagnostics.sources.add_file(file.path, file.text).base + max(offset, 0)
        if index == 0:
            diagnostics.error(location, error.message)
        else:
            diagnostics.note(location, "needed by this call")


def _make_entry(program: Compilation, main: Module) -> Function:
    types = program.types
    position = main.statements[0].position if main.statements else 0
    script = program.add_function("script", main, position, types.compound(Kind.FUNCTION, [types.none]))
    statements = [statement for statement in main.statements if not _declares_type(program, main, statement)]
    script.body = Checker(program, script, None).function_body(statements)

    signature = types.compound(Kind.FUNCTION, [types.int32, types.word, types.int32])
    entry = program.add_function("main", program.modules[RUNTIME + "startup"], position, signature)
    entry.symbol.linkage = ir.Linkage.GLOBAL
    program.output.globals["main"] = entry.symbol
    cx = Checker(program, entry, None)
    arguments = [widen(cx, tree.Get(local.type, local)) for local in entry.parameters]
    steps = [call_runtime(cx, "startup.start", arguments, position), tree.Call(types.none, script.symbol, [])]
    status = cx.integer(0)
    if program.options.entry:
        template = program.member(main, program.options.entry, 0)
        if not isinstance(template, Template):
            raise DialectError(position, f"'{program.options.entry}' must be a function")
        status = cx.hold(call_template(cx, template, [], position, None), steps)
    steps.append(call_runtime(cx, "startup.finish", [], position))
    steps.append(tree.Return(types.never, coerce(cx, status, types.int32, position)))
    entry.body = tree.Try(types.none, cx.block(steps, []), _report_uncaught(cx, position))
    return entry


def _report_uncaught(cx: Checker, position: int) -> Node:
    error = cx.exception()
    assert isinstance(error.type, Instance)
    tag = read_tag(cx, error)
    names: dict[int, Node] = {kind.tag: cx.program.literal(kind.name) for kind in error.type.definition.descendants()}
    return call_runtime(cx, "traps.uncaught", [look_up(cx, tag, names, "exception_name", position), error], position)


def _declares_type(program: Compilation, main: Module, statement: Stmt) -> bool:
    if not isinstance(statement, syntax.Assign) or statement.value is None:
        return False
    return last_name(statement.targets[0]) == "__all__" or _is_type(program, main, statement.value)


def _is_type(program: Compilation, main: Module, expr: Expr) -> bool:
    if isinstance(expr, syntax.Binary):
        return expr.operator == "|" and _is_type(program, main, expr.left)
    if isinstance(expr, syntax.Call):
        return last_name(expr) == "TypeVar"
    entity = program.find(expr.owner if isinstance(expr, syntax.Subscript) else expr, main)
    return isinstance(entity, Class) or (isinstance(entity, Builtin) and entity.name in _TYPE_NAMES)
