"""Reading modules, and declaring what they define. Nothing is checked until the program reaches it."""

from abc import ABC, abstractmethod
from typing import Final

from anycc.dialect.errors import DialectError
from anycc.dialect.model.entities import Builtin, Class, Constant, Entity, Imported, Module, Template
from anycc.dialect.parse import syntax
from anycc.dialect.parse.parser import parse_module
from anycc.dialect.parse.syntax import Assign, Expr, Stmt, find_decorator, last_name, tuple_items
from anycc.lib.std.system import OsError, exists, is_directory, read_file
from anycc.source.source_map import normalise_text, unsupported_encoding
from anycc.support.suggestions import did_you_mean

LIBRARY: Final = "anycc.lib."
RUNTIME: Final = LIBRARY + "std."
# Python's built-in classes, and the runtime's classes that they are.
RUNTIME_CLASSES: Final = {
    "list": "lists.List",
    "dict": "dicts.Dict",
    "set": "sets.Set",
    "frozenset": "sets.Set",
    "str": "strings.Str",
    "bytes": "byte_strings.Bytes",
    "bytearray": "byte_arrays.ByteArray",
    "Exception": "traps.Error",
    "BaseException": "traps.Error",
}
_STANDARD_MODULES: Final = ["__future__", "abc", "collections.abc", "dataclasses", "enum", "typing"]
_DECORATORS: Final = ["abstractmethod", "classmethod", "dataclass", "extern", "final", "property", "setter"]
_MAX_IMPORT_CHAIN: Final = 100
_DEEPEST_CLASS: Final = 100


class SourceText:
    """`name` goes into the output, so it does not depend on where the file is."""

    def __init__(self, name: str, path: str, text: bytes) -> None:
        self.name = name
        self.path = path
        self.text = text


def is_final(statement: Assign) -> bool:
    return statement.annotation is not None and last_name(statement.annotation) in ("Final", "ClassVar")


class Loader(ABC):
    def __init__(self, root: str, lib_directory: str) -> None:
        self.root = root
        self.lib_directory = lib_directory
        self.modules: dict[str, Module] = {}
        self.files: list[SourceText] = []
        self.class_count = 0
        self.postponed: list[syntax.Import] = []  # Those under `if TYPE_CHECKING`, which may close a cycle.

    @abstractmethod
    def decide(self, test: Expr, module: Module) -> bool:
        """Evaluate the test of an `if` that chooses between declarations."""

    def locate(self, name: str) -> str:
        """A module's file, a package's directory, or nothing."""
        relative = name.replace(".", "/")
        stems = [self.root + relative]
        if (name + ".").startswith(LIBRARY):
            stems = [self.lib_directory + relative[len(LIBRARY) - 1 :]]
        elif name.startswith("anycc."):
            stems.append(f"{self.lib_directory}/..{relative.removeprefix('anycc')}")
        for stem in stems:
            if exists(stem + ".py"):
                return stem + ".py"
            if is_directory(stem):
                return stem
        return ""

    def load(self, name: str, position: int) -> Module:
        module = self.modules.get(name)
        if module is not None:
            return module
        path = self.locate(name)
        if not path:
            allowed = ", ".join(_STANDARD_MODULES[1:])
            raise DialectError(position, f"cannot find '{name}'; of Python's library, the dialect has only {allowed}")
        module = Module(name, name.startswith(RUNTIME))
        self.modules[name] = module
        if path.endswith(".py"):
            self.read(module, path, name.replace(".", "/") + ".py", position)
        elif exists(path + "/__init__.py"):
            self.read(module, path + "/__init__.py", name.replace(".", "/") + "/__init__.py", position)
        return module

    def read(self, module: Module, path: str, name: str, position: int) -> None:
        try:
            data = read_file(path)
        except OsError as error:
            raise DialectError(position, f"cannot read '{path}': {error.reason}") from None
        if unsupported_encoding(data):
            raise DialectError(position, f"'{path}' is in {unsupported_encoding(data)}; save it as UTF-8")
        self.files.append(SourceText(name, path, normalise_text(data)))
        self.declare_all(module, parse_module(self.files[-1].text.decode("latin-1"), len(self.files) - 1))

    def finish_loading(self) -> None:
        while self.postponed:
            self.load_import(self.postponed.pop())

    def load_import(self, statement: syntax.Import) -> None:
        if statement.module in _STANDARD_MODULES:
            return
        module = self.load(statement.module, statement.position)
        inner = f"{statement.module}.{statement.name}"
        if statement.name and statement.name not in module.names and self.locate(inner):
            module.names[statement.name] = self.load(inner, statement.position)

    def declare_all(self, module: Module, statements: list[Stmt]) -> None:
        for statement in statements:
            match statement:
                case syntax.Import():
                    self.load_import(statement)
                    self.declare_import(module, statement)
                case syntax.FunctionDef():
                    _check_decorators(statement)
                    if find_decorator(statement, "overload") is None:
                        _declare(module, Template(statement.name, module, statement), statement.position)
                case syntax.ClassDef():
                    _declare(module, self.declare_class(module, statement), statement.position)
                case syntax.If():
                    self.declare_if(module, statement)
                case Assign(targets=[syntax.Name() as name], value=value) if value is not None:
                    if name.name not in module.names or is_final(statement):
                        module.names[name.name] = Constant(name.name, module, statement, value)
                    if module.is_main and not is_final(statement):
                        module.statements.append(statement)
                case syntax.Evaluate(value=syntax.Text()) | syntax.Simple(keyword="pass"):
                    pass
                case _:
                    _add_statement(module, statement)

    def declare_import(self, module: Module, statement: syntax.Import) -> None:
        if statement.module in _STANDARD_MODULES:
            module.names[statement.alias] = Builtin(statement.name or statement.module)
        elif "." in statement.alias:
            raise DialectError(statement.position, "write 'from package import module', or add 'as name'")
        else:
            module.names[statement.alias] = Imported(statement.name, statement.module, statement.position)

    def declare_if(self, module: Module, statement: syntax.If) -> None:
        test = statement.test
        if last_name(test) == "TYPE_CHECKING":
            for inner in statement.body:
                if isinstance(inner, syntax.Import):
                    self.postponed.append(inner)
                    self.declare_import(module, inner)
        elif isinstance(test, syntax.Comparison) and last_name(test.operands[0]) == "__name__":
            chosen = module.is_main == (test.operators[0] == "==")
            self.declare_all(module, statement.body if chosen else statement.otherwise)
        elif module.is_main and not any(_is_declaration(inner) for inner in statement.body):
            module.statements.append(statement)
        else:
            self.declare_all(module, statement.body if self.decide(test, module) else statement.otherwise)

    def declare_class(self, module: Module, definition: syntax.ClassDef) -> Class:
        _check_decorators(definition)
        self.class_count += 1
        name = definition.name
        for builtin, qualified in RUNTIME_CLASSES.items():
            if name == definition.name and f"{module.name}.{name}" == RUNTIME + qualified:
                name = builtin
        declared = Class(name, module, definition, self.class_count)
        for base in definition.bases:
            if base.keyword:
                raise DialectError(base.value.position, "metaclasses are not in the dialect; derive from ABC")
            self.add_base(declared, base.value)
        decorator = find_decorator(definition, "dataclass")
        if decorator is not None:
            declared.is_dataclass = True
            declared.is_frozen = keyword_flag(decorator, "frozen", False)
            declared.compares_fields = keyword_flag(decorator, "eq", True)
        for statement in definition.body:
            _declare_member(declared, statement)
        return declared

    def add_base(self, declared: Class, expr: Expr) -> None:
        base = self.find(expr.owner if isinstance(expr, syntax.Subscript) else expr, declared.module)
        if isinstance(base, Class) and not base.is_enum:
            if declared.base is not None:
                raise DialectError(expr.position, "multiple inheritance is not in the dialect; hold one in a field")
            if base.tag >= 0:
                raise DialectError(expr.position, f"a module-level 'if' used '{base.name}' before this subclass")
            if base.module.is_runtime and base.name in RUNTIME_CLASSES and base.name != "Exception":
                raise DialectError(expr.position, f"cannot derive from '{base.name}'; hold one in a field")
            declared.depth = base.depth + 1
            if declared.depth > _DEEPEST_CLASS:
                raise DialectError(expr.position, f"a class may have at most {_DEEPEST_CLASS} ancestors")
            declared.base = base
            declared.base_expr = expr
            base.subclasses.append(declared)
        elif isinstance(base, Builtin) and base.name == "Generic" and isinstance(expr, syntax.Subscript):
            declared.variables = [last_name(item) for item in tuple_items(expr.index)]
        elif isinstance(base, Builtin) and base.name in ("Enum", "IntEnum"):
            declared.is_enum = True
            declared.is_int_enum = base.name == "IntEnum"
        elif not (isinstance(base, Builtin) and base.name == "ABC"):
            message = "a base must be a class of the program, Exception, ABC, Generic[...], Enum or IntEnum"
            raise DialectError(expr.position, message)

    def member(self, module: Module, name: str, position: int) -> Entity:
        """A name of a module, with imports followed to their end."""
        for _ in range(_MAX_IMPORT_CHAIN):
            entity = module.names.get(name)
            if entity is None:
                hint = did_you_mean(name, list(module.names.keys()))
                raise DialectError(position, f"'{module.name}' has no '{name}'{hint}")
            if not isinstance(entity, Imported):
                return entity
            module = self.load(entity.module, entity.position)
            name = entity.name
            position = entity.position
            if not name:
                return module
        raise DialectError(position, f"'{name}' is imported in a circle, and defined nowhere")

    def runtime(self, qualified: str) -> Entity:
        """Such as `traps.overflow`."""
        module, _, name = qualified.partition(".")
        return self.member(self.load(RUNTIME + module, 0), name, 0)

    def lookup(self, name: str, module: Module, position: int) -> Entity:
        if name in module.names:
            return self.member(module, name, position)
        return self.runtime(RUNTIME_CLASSES[name]) if name in RUNTIME_CLASSES else Builtin(name)

    def find(self, expr: Expr, module: Module) -> Entity | None:
        """What a name, or a name within a module, stands for."""
        if isinstance(expr, syntax.Name):
            return self.lookup(expr.name, module, expr.position)
        if isinstance(expr, syntax.Attribute):
            owner = self.find(expr.owner, module)
            if isinstance(owner, Module):
                return self.member(owner, expr.name, expr.position)
            if isinstance(owner, Builtin) and owner.name in _STANDARD_MODULES:
                return Builtin(expr.name)
        return None


def keyword_flag(call: Expr, keyword: str, default: bool) -> bool:
    if isinstance(call, syntax.Call):
        for argument in call.arguments:
            if argument.keyword == keyword:
                return isinstance(argument.value, syntax.Keyword) and argument.value.word == "True"
    return default


def _is_declaration(statement: Stmt) -> bool:
    if isinstance(statement, Assign):
        return is_final(statement)
    return isinstance(statement, (syntax.Import, syntax.Definition))


def _declare(module: Module, entity: Entity, position: int) -> None:
    if entity.name in module.names:
        raise DialectError(position, f"'{entity.name}' is already defined in this module")
    module.names[entity.definition.name if isinstance(entity, Class) else entity.name] = entity


def _add_statement(module: Module, statement: Stmt) -> None:
    if module.is_main:
        module.statements.append(statement)
    elif not isinstance(statement, syntax.Assert):
        raise DialectError(statement.position, "an imported module holds only definitions; move this into a function")


def _check_decorators(definition: syntax.Definition) -> None:
    for decorator in definition.decorators:
        name = last_name(decorator)
        if name not in _DECORATORS and name not in ("staticmethod", "overload"):
            raise DialectError(decorator.position, f"the decorator '{name}' is not in the dialect; call a function")


def _declare_member(declared: Class, statement: Stmt) -> None:
    match statement:
        case syntax.FunctionDef():
            _check_decorators(statement)
            suffix = "" if find_decorator(statement, "setter") is None else "="
            declared.methods[statement.name + suffix] = statement
        case Assign(targets=[syntax.Name() as name], annotation=annotation, value=value):
            is_field = annotation is not None and last_name(annotation) != "ClassVar"
            if value is None or (is_field and declared.is_dataclass):
                declared.declarations.append(statement)
            elif name.name != "__slots__":
                declared.constants[name.name] = Constant(name.name, declared.module, statement, value)
        case syntax.Evaluate(value=syntax.Text() | syntax.Keyword()) | syntax.Simple(keyword="pass"):
            pass
        case _:
            raise DialectError(statement.position, "a class holds only fields, constants and methods")
