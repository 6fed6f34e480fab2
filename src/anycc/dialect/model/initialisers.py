"""Which fields are sure to be assigned before anything can read them. Each of the others gets a flag.

A field is sure if the plain statements at the top of `__init__` assign it before they let go of `self`, and if every
subclass starts by running that `__init__`. Whatever this module does not understand counts as letting go.
"""

from dataclasses import dataclass, field

from anycc.dialect.model.entities import Class
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Expr, FunctionDef, Stmt, last_name


@dataclass(eq=False, slots=True)
class _Start:
    """What a class's initialiser has done by the time that other code can see the object."""

    assigned: set[str] = field(default_factory=set)
    aliases: set[str] = field(default_factory=set)  # The fields that hold the object itself.
    has_run_base: bool = False
    is_whole: bool = True  # It ends without letting other code see the object.


def sure_fields(definition: Class) -> set[str]:
    """The names that every object of the class, or of a subclass, has from the start."""
    sure = _start_of(definition).assigned
    for subclass in definition.descendants()[1:]:
        sure &= _start_of(subclass).assigned
    return sure


def runs_every_base(definition: Class) -> bool:
    """Whether making an object is sure to run the initialiser of the hierarchy's root."""
    return definition.base is None or (_start_of(definition).has_run_base and runs_every_base(definition.base))


def _start_of(definition: Class) -> _Start:
    if definition.module.is_runtime:
        return _Start()
    method = definition.methods.get("__init__")
    if method is not None:
        return _Reader(definition, method).run()
    if definition.is_dataclass:
        return _start_of_dataclass(definition)
    start = _Start() if definition.base is None else _start_of(definition.base)
    start.has_run_base = True
    return start


def _start_of_dataclass(definition: Class) -> _Start:
    start = _Start(is_whole=not any("__post_init__" in other.methods for other in definition.root().descendants()))
    owner: Class | None = definition
    while owner is not None:
        if owner.is_dataclass:
            for declaration in owner.declarations:
                if _is_initialised(declaration.value):
                    start.assigned.add(last_name(declaration.targets[0]))
        owner = owner.base
    return start


def _is_initialised(default: Expr | None) -> bool:
    """Of a dataclass's field: all are, but for `field(init=False)` with no default."""
    if not isinstance(default, syntax.Call) or last_name(default) != "field":
        return True
    keywords = [argument.keyword for argument in default.arguments]
    return "init" not in keywords or "default" in keywords or "default_factory" in keywords


class _Reader:
    def __init__(self, definition: Class, method: FunctionDef) -> None:
        self.definition = definition
        self.method = method
        self.receiver = method.parameters[0].name if method.parameters else ""
        self.start = _Start()

    def run(self) -> _Start:
        self.start.is_whole = all(self.follow(statement) for statement in self.method.body)
        return self.start

    def follow(self, statement: Stmt) -> bool:
        """Note what the statement assigns. False if other code may have seen the object by its end."""
        match statement:
            case syntax.Assign(targets=[syntax.Attribute() as target], value=syntax.Name() as value) if (
                self.is_receiver(target.owner) and self.is_receiver(value)
            ):
                self.start.aliases.add(target.name)
                return self.assign(target)
            case syntax.Assign():
                if statement.value is None:
                    return True
                return self.is_blind(statement.value) and all(self.assign(target) for target in statement.targets)
            case syntax.Evaluate(value=syntax.Call() as call) if _is_base_initialiser(call.callee):
                return all(self.is_blind(argument.value) for argument in call.arguments) and self.run_base()
            case syntax.Evaluate():
                return self.is_blind(statement.value)
            case syntax.Assert():
                return self.are_blind([statement.test, statement.message])
        return False

    def run_base(self) -> bool:
        base = self.definition.base
        inherited = _Start() if base is None else _start_of(base)
        self.start.assigned |= inherited.assigned
        self.start.aliases |= inherited.aliases
        self.start.has_run_base = True
        return inherited.is_whole

    def assign(self, target: Expr) -> bool:
        if isinstance(target, syntax.Display):
            return all(self.assign(item) for item in target.items)
        if not isinstance(target, syntax.Attribute) or not self.is_receiver(target.owner):
            return self.is_blind(target)
        self.start.assigned.add(target.name)
        return not any(target.name + "=" in other.methods for other in self.definition.root().descendants())

    def is_receiver(self, expr: Expr) -> bool:
        return isinstance(expr, syntax.Name) and expr.name in (self.receiver, "super")

    def are_blind(self, parts: list[Expr | None]) -> bool:
        return all(part is None or self.is_blind(part) for part in parts)

    def is_blind(self, expr: Expr) -> bool:
        """Whether the expression sees nothing of the object but the fields that it already has."""
        match expr:
            case syntax.Keyword() | syntax.Integer() | syntax.Real() | syntax.Text():
                return True
            case syntax.Name():
                return not self.is_receiver(expr)
            case syntax.Attribute() if self.is_receiver(expr.owner):
                return expr.name in self.start.assigned and expr.name not in self.start.aliases
            case syntax.Attribute():
                return self.is_blind(expr.owner)
            case syntax.Call():
                return self.is_blind(expr.callee) and all(self.is_blind(argument.value) for argument in expr.arguments)
            case syntax.Subscript():
                return self.are_blind([expr.owner, expr.index])
            case syntax.Slice():
                return self.are_blind([expr.start, expr.stop, expr.step])
            case syntax.Unary():
                return self.is_blind(expr.operand)
            case syntax.Binary():
                return self.are_blind([expr.left, expr.right])
            case syntax.Conditional():
                return self.are_blind([expr.test, expr.then, expr.otherwise])
            case syntax.Field():
                return self.are_blind([expr.value, expr.spec])
            case syntax.Comparison(operands=parts) | syntax.Display(items=parts) | syntax.Formatted(pieces=parts):
                return all(self.is_blind(part) for part in parts)
            case syntax.Comprehension():
                return self.is_blind(expr.item) and all(
                    self.is_blind(clause.source) and all(self.is_blind(test) for test in clause.tests)
                    for clause in expr.clauses
                )
        return False


def _is_base_initialiser(callee: Expr) -> bool:
    if not isinstance(callee, syntax.Attribute) or callee.name != "__init__":
        return False
    return isinstance(callee.owner, syntax.Call) and last_name(callee.owner) == "super"
