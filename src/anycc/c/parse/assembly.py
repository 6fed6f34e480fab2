"""GNU C's `asm`. Without instructions it only constrains the compiler; with any, it cannot be compiled."""

from dataclasses import dataclass

from anycc.c.attributes import Attributes
from anycc.c.parse import expressions
from anycc.c.parse.cursor import Parser
from anycc.c.pp.kinds import Kind
from anycc.c.sema import lvalues
from anycc.c.sema.context import Context, FunctionScope
from anycc.c.sema.conversions import cast, rvalue
from anycc.c.sema.jumps import use_label
from anycc.c.tree import Block, Evaluate, Expr, Name, Primitive, PrimitiveCall, Stmt, Unsupported, Variable


@dataclass(eq=False, slots=True)
class _Operand:
    constraint: str
    value: Expr


def _has_instructions(template: str) -> bool:
    return template.strip(" \t\r\n;") != ""


def file_scope_assembly(p: Parser) -> None:
    location = p.advance().location
    opening = p.open(Kind.L_PAREN)
    for line in expressions.text(p).replace(";", "\n").split("\n"):
        words = [word for word in line.replace("\t", " ").replace(",", " ").split(" ") if word != ""]
        if len(words) >= 3 and words[0] == ".symver" and "@" in words[2]:
            _symbol_version(p.cx, words[1], words[2], location)
        elif len(words) > 0 and words[0] != ".ident":
            p.cx.error(location, "assembly at file scope is not supported")
            break
    p.close(Kind.R_PAREN, opening)
    p.end_with_semicolon("'asm'")


def _symbol_version(cx: Context, target: str, versioned: str, location: int) -> None:
    """A new link takes the default version, `name@@VERSION`. The others serve only old binaries."""
    name = versioned[: versioned.find("@")]
    if "@@" in versioned and name != target:
        cx.late_attributes.append((name, Attributes(location, alias=target)))


def assembly_statement(p: Parser, scope: FunctionScope) -> Stmt:
    """'asm' qualifier* '(' string (':' outputs (':' inputs (':' clobbers (':' labels)?)?)?)? ')' ';'"""
    location = p.advance().location
    while p.kind in (Kind.VOLATILE, Kind.INLINE, Kind.GOTO):
        p.advance()
    opening = p.open(Kind.L_PAREN)
    template = expressions.text(p)
    outputs: list[_Operand] = []
    inputs: list[_Operand] = []
    clobbers_memory = False
    section = 0
    while p.at(Kind.COLON) or p.at(Kind.COLON_COLON):
        section += 1 if p.advance().kind is Kind.COLON else 2
        while p.kind in (Kind.STRING, Kind.L_BRACKET, Kind.IDENTIFIER):
            if section <= 2:
                (outputs if section == 1 else inputs).append(_operand(p))
            elif section == 3:
                clobbers_memory = expressions.text(p) == "memory" or clobbers_memory
            else:
                use_label(p.cx, scope, p.expect(Kind.IDENTIFIER).word.text, p.previous.location)
            if not p.accept(Kind.COMMA):
                break
    p.close(Kind.R_PAREN, opening)
    p.end_with_semicolon("'asm'")
    for output in outputs:
        if isinstance(output.value, Name) and isinstance(output.value.target, Variable):
            output.value.target.assigned = True
    if _has_instructions(template):
        return Unsupported(location, "inline assembly is not supported")
    effects = _operand_effects(p.cx, outputs, inputs)
    if clobbers_memory:
        effects.append(PrimitiveCall(p.cx.types.void, location, Primitive.FENCE, []))
    return Block(location, [Evaluate(location, effect) for effect in effects])


def _operand(p: Parser) -> _Operand:
    """operand: ('[' identifier ']')? string '(' expression ')'"""
    if p.accept(Kind.L_BRACKET):
        p.expect(Kind.IDENTIFIER)
        p.expect(Kind.R_BRACKET)
    constraint = expressions.text(p)
    opening = p.open(Kind.L_PAREN)
    value = expressions.expression(p)
    p.close(Kind.R_PAREN, opening)
    return _Operand(constraint, value)


def _operand_effects(cx: Context, outputs: list[_Operand], inputs: list[_Operand]) -> list[Expr]:
    """Every operand is evaluated, and an input that shares its place with an output passes through to it."""
    effects: list[Expr] = []
    copies: list[Expr] = []
    by_number = {str(index): output.value for index, output in enumerate(outputs)}
    for operand in inputs:
        value = rvalue(cx, operand.value)
        location = value.location
        target = by_number.get(operand.constraint)
        if target is None:
            effects.append(value)
        else:
            del by_number[operand.constraint]
            register = Name(target.type.unqualified, location, cx.temporary(target.type.unqualified, location))
            effects.append(lvalues.assign(cx, register, cast(cx, target.type, value, location), location))
            copies.append(lvalues.assign(cx, target, register, location))
    return effects + copies + list(by_number.values())
