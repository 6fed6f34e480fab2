"""Statements, and with them the checker of a whole function."""

from __future__ import annotations

from typing import Final

from anycc.dialect.check.arithmetic import METHOD_NAMES, apply, twin_method
from anycc.dialect.check.calls import call_builtin, call_runtime, invoke, method_of, read_tag
from anycc.dialect.check.closures import declare_nested
from anycc.dialect.check.conditions import examine
from anycc.dialect.check.context import Context, LoopExits, Outcome
from anycc.dialect.check.conversions import check_as, check_value, coerce, stored, unrefined
from anycc.dialect.check.expressions import check_expression
from anycc.dialect.check.flow import UNREACHABLE, Flow
from anycc.dialect.check.iteration import Walk, walk_over
from anycc.dialect.check.objects import field_of
from anycc.dialect.check.patterns import match_pattern, nameable, narrow_subject, switch_keys
from anycc.dialect.check.places import assign, assign_settled, declared_type, delete, settle
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.entities import Builtin, Class
from anycc.dialect.model.tree import Function, Label, Node
from anycc.dialect.model.types import Kind, Type
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import Expr, Stmt, last_name

# Nothing in the dialect can catch these, so raising one is a trap.
_FAULTS: Final = {"AssertionError", "IndexError", "KeyError", "NotImplementedError", "RuntimeError", "ValueError"}
_DEEPEST_CLEANUP: Final = 4  # A `finally` block is written out once for each way into it.


class Checker(Context):
    def check(self, expr: Expr, hint: Type | None = None) -> Node:
        return check_expression(self, expr, hint)

    def test(self, expr: Expr) -> Outcome:
        before = self.flow
        outcome = examine(self, expr, False)
        self.flow = self.merge(outcome.if_true, outcome.if_false) if self.flow is not before else before
        return outcome

    def nested(self, function: Function) -> Context:
        inner = Checker(self.program, function, None if function.parent is None else self)
        for parameter in function.parameters:
            inner.flow = inner.flow.forgetting(syntax.Name(0, parameter.name))
        return inner

    def function_body(self, statements: list[Stmt]) -> Node:
        function = self.function
        steps = [self.statements(statements)]
        if self.flow.is_reachable:
            if function.result.kind in (Kind.NONE, Kind.OPTIONAL):
                steps.append(tree.Return(self.types.never, tree.Const(function.result, 0)))
            else:
                steps.append(self.trap("the function ends without a result", function.position))
        for inner in self.inner:
            template = inner.function.template
            assert isinstance(inner, Checker) and template is not None
            inner.flow = inner.flow.forgetting_all(template.definition.assigned)
            inner.function.body = inner.function_body(template.definition.body)
        return self.block(steps, [])

    def statements(self, statements: list[Stmt]) -> Node:
        steps: list[Node] = []
        for statement in statements:
            if not self.flow.is_reachable:
                break
            steps.append(tree.At(self.types.none, statement.position))
            steps.append(self.statement(statement))
            if steps[-1].type.kind is Kind.NEVER:
                self.flow = UNREACHABLE
        return self.block(steps, [])

    def branch(self, statements: list[Stmt], flow: Flow) -> Node:
        self.flow = flow
        return self.statements(statements)

    def statement(self, statement: Stmt) -> Node:
        match statement:
            case syntax.Evaluate(value=syntax.Text() | syntax.Keyword()):
                return self.nothing()
            case syntax.Evaluate():
                return self.check(statement.value)
            case syntax.Assign():
                return self.assignment(statement)
            case syntax.Update():
                return self.update(statement)
            case syntax.Simple():
                return self.simple(statement)
            case syntax.If():
                outcome = self.test(statement.test)
                then = self.branch(statement.body, outcome.if_true)
                after_then = self.flow
                otherwise = self.branch(statement.otherwise, outcome.if_false)
                self.flow = self.merge(after_then, self.flow)
                return self.choose(outcome.node, then, otherwise)
            case syntax.Loop():
                return self.loop(statement)
            case syntax.Assert():
                return self.assertion(statement)
            case syntax.Match():
                steps: list[Node] = []
                subject = self.hold(unrefined(self.check(statement.subject)), steps)
                if isinstance(subject, tree.Narrowed) and any(_is_none(case.pattern) for case in statement.cases):
                    subject = subject.value
                return self.sequence(steps, self.cases(statement.cases, subject, statement.subject, self.nothing()))
            case syntax.Try():
                return self.attempt(statement)
            case syntax.With():
                return self.within(statement)
            case syntax.FunctionDef():
                return assign(self, syntax.Name(statement.position, statement.name), declare_nested(self, statement))
        raise DialectError(statement.position, "classes and imports belong at module level")

    def assignment(self, statement: syntax.Assign) -> Node:
        target = statement.targets[0]
        after: list[Node] = []  # The target's operands come after the value.
        settled = settle(self, target, after)
        annotation = statement.annotation
        if annotation is not None and not (isinstance(annotation, syntax.Name) and annotation.name == "Final"):
            self.annotate(settled, annotation)
        if statement.value is None:
            return self.nothing()
        wanted = declared_type(self, settled)
        value = stored(self.check(statement.value, wanted), statement.value.position)
        if annotation is not None and wanted is not None and wanted.kind is not Kind.OPTIONAL:
            value = coerce(self, value, wanted, statement.value.position)
        steps: list[Node] = []
        if len(statement.targets) > 1 or not isinstance(target, syntax.Name):
            value = self.hold(value, steps)
        steps.extend(after)
        steps.append(assign_settled(self, target, settled, value))
        steps.extend([assign(self, other, value) for other in statement.targets[1:]])
        return self.block(steps, [])

    def annotate(self, target: Expr, annotation: Expr) -> None:
        if isinstance(target, syntax.Name):
            type = self.resolve(annotation)
            if type.is_open:
                raise DialectError(annotation.position, f"'{type.name}' is not a definite type here")
            known = self.variables.get(target.name)
            if known is None or known.type is not type:
                self.declare(target.name, type)
        elif isinstance(target, syntax.Attribute) and isinstance(target.owner, tree.Checked):
            place = field_of(self, target.owner.node.type, target.name)
            if place is not None and place.type is None:
                place.type = self.program.resolve_stored(annotation, self.module, self.function.bindings)

    def update(self, statement: syntax.Update) -> Node:
        position = statement.position
        steps: list[Node] = []
        settled = settle(self, statement.target, steps)
        old = check_value(self, settled)
        operand = check_value(self, statement.value, old.type)
        in_place = f"__i{METHOD_NAMES[statement.operator]}__"
        if method_of(self, old.type, in_place) is None:
            new = apply(self, statement.operator, old, operand, position)
        else:
            new = invoke(self, old, twin_method(self, old.type, in_place, operand.type), [operand], position)
        if isinstance(settled, syntax.Name) and settled.name not in self.variables:
            raise DialectError(
                position, f"'{settled.name}' belongs to another scope; keep the value in an object's field"
            )
        return self.sequence(steps, assign_settled(self, statement.target, settled, self.hold(new, steps)))

    def simple(self, statement: syntax.Simple) -> Node:
        keyword = statement.keyword
        value = statement.value
        position = statement.position
        if keyword == "return":
            result = self.function.result
            returned = (
                coerce(self, self.nothing(), result, position) if value is None else check_as(self, value, result)
            )
            return tree.Return(self.types.never, returned)
        if keyword == "raise":
            return self.raising(value, position)
        if keyword == "pass":
            return self.nothing()
        if value is not None:
            return self.block([delete(self, target) for target in syntax.tuple_items(value)], [])
        if not self.loops:
            raise DialectError(position, f"'{keyword}' is outside a loop")
        exits = self.loops[-1]
        if keyword == "continue":
            return self.jump(exits.top)
        exits.at_end = self.merge(exits.at_end, self.flow)
        return self.jump(exits.end)

    def loop(self, statement: syntax.Loop) -> Node:
        exits = LoopExits(self.label(), self.label())
        walk = Walk([], [], self.label())
        target = statement.target
        if target is None:
            self.repetitions += 1
            self.flow = self.flow.forgetting_all(statement.assigned)
            outcome = self.test(statement.source)
            walk.advance.append(self.jump_unless(outcome.node, walk.done))
        else:
            item = walk_over(self, statement.source, walk)
            self.repetitions += 1
            self.flow = self.flow.forgetting_all(statement.assigned)
            exhausted = self.flow
            walk.advance.append(assign(self, target, item, rebinds=True))
            outcome = Outcome(item, self.flow, exhausted)
        self.loops.append(exits)
        body = self.branch(statement.body, outcome.if_true)
        self.loops.pop()
        self.repetitions -= 1
        otherwise = self.branch(statement.otherwise, outcome.if_false)
        self.flow = self.merge(self.flow, exits.at_end)
        steps = walk.setup + [exits.top, tree.At(self.types.none, statement.position)] + walk.advance
        steps.extend([body, self.jump(exits.top), walk.done, otherwise, exits.end])
        return self.block(steps, [exits.top, walk.done, exits.end])

    def assertion(self, statement: syntax.Assert) -> Node:
        position = statement.position
        outcome = self.test(statement.test)
        failure = self.nothing()
        if outcome.if_false.is_reachable:
            self.flow = outcome.if_false
            message = self.program.literal("") if statement.message is None else self.text_of(statement.message)
            failure = self.fail("assertion_failed", [self.program.source_location(position), message])
        self.flow = outcome.if_true
        return self.choose(outcome.node, self.nothing(), failure)

    def text_of(self, expr: Expr) -> Node:
        return call_builtin(self, "str", expr)

    def cases(self, cases: list[syntax.Case], subject: Node, source: Expr | None, unmatched: Node) -> Node:
        """One switch takes the subject to the first case that can match it. From there on, each tests for itself."""
        types = self.types
        named = source if isinstance(source, syntax.Display) else nameable(source, cases[0].pattern.position)
        key = read_tag(self, subject) if subject.type.kind is Kind.OBJECT else subject
        end = self.label()
        labels = [end]
        first = tree.Switch(types.never, key, {}, self.label())
        steps: list[Node] = []
        is_leading = True
        after = UNREACHABLE
        start = self.label()
        for case in cases:
            if not self.flow.is_reachable:
                break
            keys = switch_keys(self, case.pattern, subject)
            entry = self.label()
            following = self.label()
            labels.extend([start, entry])
            steps.append(start)
            if keys is None and is_leading:
                is_leading = False
                first.default = start
            if keys is not None:
                steps.append(tree.Switch(types.never, key, {value: entry for value in keys}, following))
                for value in keys if is_leading else []:
                    first.targets.setdefault(value, entry)
            steps.append(entry)
            after = self.merge(
                after, self.case(case, narrow_subject(self, subject, named), named, keys, following, steps)
            )
            steps.append(self.jump(end))
            start = following
        if is_leading:
            first.default = start
        steps.extend([start, unmatched, end])
        self.flow = after if unmatched.type.kind is Kind.NEVER else self.merge(after, self.flow)
        return self.block([first] + steps if first.targets else steps, labels + [start])

    def case(
        self, case: syntax.Case, subject: Node, source: Expr, keys: list[int] | None, failure: Label, steps: list[Node]
    ) -> Flow:
        """Returns the flow after the body, and leaves the flow for the next case."""
        before = self.flow
        outcome = match_pattern(self, case.pattern, subject, source, keys is not None)
        steps.append(self.jump_unless(outcome.node, failure))
        failed = outcome.if_false if keys is None or outcome.if_false.is_reachable else before
        self.flow = outcome.if_true
        if case.guard is not None and self.flow.is_reachable:
            guard = self.test(case.guard)
            steps.append(self.jump_unless(guard.node, failure))
            failed = self.merge(failed, guard.if_false)
            self.flow = guard.if_true
        steps.append(self.statements(case.body))
        after = self.flow
        self.flow = failed
        return after

    def exception(self) -> Node:
        """The one that is on its way to a handler."""
        return tree.Load(
            self.program.builtin_type("Exception", []), tree.Static(self.types.word, self.program.exception)
        )

    def throw(self, error: Node) -> Node:
        store = tree.Store(self.types.none, tree.Static(self.types.word, self.program.exception), error)
        return self.sequence([store], tree.Unwind(self.types.never))

    def raising(self, value: Expr | None, position: int) -> Node:
        if value is None:
            if not self.handling:
                raise DialectError(position, "a bare 'raise' belongs in an 'except' block")
            return self.throw(self.handling[-1])
        entity = self.find(value.callee if isinstance(value, syntax.Call) else value)
        arguments = value.arguments if isinstance(value, syntax.Call) else []
        if isinstance(entity, Builtin) and entity.name in _FAULTS:
            pieces: list[Expr] = [syntax.Text(position, entity.name + (": " if arguments else ""))]
            pieces.extend([syntax.Field(position, argument.value, "", None) for argument in arguments])
            return self.fail("trap", [self.check(syntax.Formatted(position, pieces)), self.site(position)])
        if isinstance(entity, Builtin) and entity.name == "SystemExit" and self.function.template is None:
            steps: list[Node] = []
            status = self.hold(
                check_as(self, arguments[0].value, self.types.integer) if arguments else self.integer(0), steps
            )
            steps.append(call_runtime(self, "startup.finish", [], position))
            return self.sequence(steps, call_runtime(self, "libc.exit", [status], position))
        if isinstance(entity, Builtin):
            raise DialectError(value.position, f"'{last_name(value)}' is not in the dialect; derive from Exception")
        if isinstance(entity, Class) and not isinstance(value, syntax.Call):
            value = syntax.Call(position, value, [])
        return self.throw(check_as(self, value, self.exception().type))

    def attempt(self, statement: syntax.Try) -> Node:
        interrupted = self.flow.forgetting_all(statement.assigned)
        node = self.statements(statement.body)
        if statement.handlers:
            end = self.label()
            rest = self.statements(statement.otherwise)
            after = self.flow
            self.flow = interrupted
            steps: list[Node] = []
            error = self.hold(self.exception(), steps)
            self.handling.append(error)
            steps.extend([self.cases(statement.handlers, error, None, self.throw(error)), self.jump(end)])
            self.handling.pop()
            self.flow = self.merge(after, self.flow)
            node = self.block([tree.Try(self.types.none, node, self.block(steps, [])), rest, end], [end])
        if not statement.cleanup:
            return node
        after = self.flow
        if self.cleanup_depth == _DEEPEST_CLEANUP:
            raise DialectError(statement.position, "too many 'finally' blocks lie within one another; call a function")
        self.cleanup_depth += 1
        cleanup = self.branch(statement.cleanup, interrupted)
        self.cleanup_depth -= 1
        if not after.is_reachable:
            self.flow = UNREACHABLE
        unwinding: list[Node] = []
        error = self.hold(self.exception(), unwinding)
        return tree.Try(self.types.none, node, self.block(unwinding + [cleanup, self.throw(error)], []), cleanup)

    def within(self, statement: syntax.With) -> Node:
        position = statement.position
        steps: list[Node] = []
        manager = self.hold(check_value(self, statement.manager), steps)
        entered = invoke(self, manager, "__enter__", [], position)
        steps.append(entered if statement.target is None else assign(self, statement.target, entered))
        body = self.statements(statement.body)
        nothing = self.nothing()
        cleanup = invoke(self, manager, "__exit__", [nothing, nothing, nothing], position)
        if cleanup.type.kind is not Kind.NONE:
            raise DialectError(position, "'__exit__' must return None; use 'try' to catch an exception")
        unwinding: list[Node] = []
        error = self.hold(self.exception(), unwinding)
        unwinding.extend([invoke(self, manager, "__exit__", [nothing, error, nothing], position), self.throw(error)])
        return self.sequence(steps, tree.Try(self.types.none, body, self.block(unwinding, []), cleanup))


def _is_none(pattern: Expr) -> bool:
    return isinstance(pattern, syntax.Keyword) and pattern.word == "None"
