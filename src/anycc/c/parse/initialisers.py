"""Initialisers: matching values with the parts of an object (C23 6.7.11)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from anycc.c.limits import MAX_OBJECT_SIZE, MAX_REPEATED_VALUES, REPEATED_STORE_WEIGHT
from anycc.c.parse import expressions
from anycc.c.parse.cursor import Parser, SyntaxFault
from anycc.c.pp.kinds import Kind
from anycc.c.sema.constants import integer_constant
from anycc.c.sema.contents import ContentsBuilder
from anycc.c.sema.context import Context
from anycc.c.sema.conversions import Purpose, assigned
from anycc.c.sema.folding import is_constant
from anycc.c.sema.lvalues import report_missing_member
from anycc.c.tree import Assign, CompoundLiteral, Expr, Name, Store, StringLiteral, Variable
from anycc.c.types.model import UNKNOWN, Field, Type, array_of
from anycc.c.types.spelling import describe

_NUMBERS_AT_ONCE: Final = 4096


def initialiser(p: Parser, variable: Variable) -> None:
    """initialiser: assignment | '{' (designation? initialiser),* ','? '}'"""
    if not p.at(Kind.L_BRACE):
        initialise_with(p, variable, expressions.assignment(p))
        return
    type = variable.type
    if type.size > MAX_OBJECT_SIZE or not (type.is_complete() or type.is_array):
        type = p.cx.types.error
    reader = _Reader(p, variable)
    reader.finish(variable, reader.braced(_Part(type, 0, None)))
    if type.dynamic_size is not None and reader.contents.end > 0:
        p.cx.error(variable.location, "a variable length array can only be initialized with '{}'")


def initialise_with(p: Parser, variable: Variable, value: Expr) -> None:
    type = variable.type
    if not type.is_array:
        value = assigned(p.cx, value, type, Purpose.INITIALISATION)
        if variable.automatic or is_constant(value):
            variable.value = value
        if variable.automatic and not variable.is_constexpr:
            return
    elif not _sets_array(value, type) or type.dynamic_size is not None:
        p.cx.reject(value, f"array of type {describe(type)} needs an initializer list or a string literal")
        variable.type = p.cx.types.error
        return
    reader = _Reader(p, variable)
    reader.set(_Part(type, 0, None), value)
    reader.finish(variable, value.type.length)


def _sets_array(value: Expr, array: Type) -> bool:
    if isinstance(value, StringLiteral):
        return array.base.is_integer and array.base.size == value.type.base.size
    # GNU C lets a compound literal stand for its braces.
    is_literal = isinstance(value, CompoundLiteral) or (isinstance(value, Name) and value.target.name == "")
    return (
        is_literal
        and value.type.is_array
        and value.type.base.plain is array.base.plain
        and array.length in (UNKNOWN, value.type.length)
    )


def _is_aggregate(type: Type) -> bool:
    return type.is_array or type.is_vector or type.record is not None


@dataclass(eq=False, slots=True)
class _Part:
    """An object or a part of one. While its own parts are being set, `index` says which is next."""

    type: Type
    offset: int
    bit_field: Field | None
    index: int = 0

    def has_next(self) -> bool:
        record = self.type.record
        if record is None:
            return self.index < self.type.length or self.type.length == UNKNOWN
        while self.index < len(record.fields) and record.fields[self.index].is_padding():
            self.index += 1
        return self.index < len(record.fields)

    def next(self) -> _Part:
        record = self.type.record
        if record is None:
            return _Part(self.type.base, self.offset + self.index * self.type.base.size, None)
        member = record.fields[self.index]
        return _Part(member.type, self.offset + member.offset, member if member.is_bit_field() else None)

    def step(self) -> None:
        record = self.type.record
        self.index = len(record.fields) if record is not None and record.is_union else self.index + 1


@dataclass(eq=False, slots=True)
class _Range:
    """`[first ... last]`, whose value is read once, for the first element."""

    array: _Part
    count: int


class _Reader:
    def __init__(self, p: Parser, variable: Variable) -> None:
        self.p = p
        self.cx: Context = p.cx
        self.type = variable.type
        self.is_static = not variable.automatic or variable.is_constexpr
        self.contents = ContentsBuilder(p.cx, variable.type, self.is_static)
        self.union_members: dict[tuple[int, Type], int] = {}
        self.open_ranges = 0
        self.in_ranges: list[Store] = []  # What has been set under the open ranges.
        self.is_exact = variable.is_constexpr
        self.numbers: list[int] = []

    def finish(self, variable: Variable, length: int) -> None:
        type = variable.type
        if type.is_array and not type.is_complete():
            variable.type = array_of(type.base, length)
        contents = self.contents.finish(variable.type.size)
        if type.is_scalar and variable.automatic and not variable.is_constexpr and len(contents.stores) == 1:
            only = contents.stores[0].value
            if only.type.size == type.size:
                variable.value = only
                return
        variable.contents = contents
        variable.address_taken = variable.address_taken or variable.value is None

    def braced(self, whole: _Part) -> int:
        """Read a list in braces, and give the length that it asks of an array."""
        p = self.p
        opening = p.open(Kind.L_BRACE)
        nesting = p.nesting
        depth = self.cx.scopes.depth
        length = 0
        if whole.bit_field is None:
            self.contents.clear(whole.offset, whole.type.size)
        try:
            length = self._items(whole) if _is_aggregate(whole.type) else self._scalar_items(whole)
            if not p.at(Kind.R_BRACE):
                p.expected("',' or '}'")
        except SyntaxFault:
            p.recover(nesting, depth)
            p.skip_to_closing(Kind.L_BRACE, Kind.R_BRACE)
        p.close(Kind.R_BRACE, opening)
        return length

    def _scalar_items(self, whole: _Part) -> int:
        p = self.p
        if whole.type.is_error:
            p.skip_to_closing(Kind.L_BRACE, Kind.R_BRACE)
        elif p.at(Kind.L_BRACE):
            self.braced(whole)
        elif p.at(Kind.R_BRACE):
            self.set(whole, self.cx.integer(0, p.token.location))
        else:
            self.set(whole, expressions.assignment(p))
        while p.accept(Kind.COMMA) and not p.at(Kind.R_BRACE):
            self._excess(whole)
        return 0

    def _excess(self, whole: _Part) -> None:
        self._warn_excess(whole, self.p.token.location)
        if self.p.at(Kind.L_BRACE):
            self.braced(_Part(self.cx.types.error, 0, None))
        else:
            expressions.assignment(self.p)

    def _warn_excess(self, whole: _Part, location: int) -> None:
        self.cx.warn("excess-initializers", location, f"excess elements in initializer of {describe(whole.type)}")

    def _items(self, whole: _Part) -> int:
        p = self.p
        path = [whole]  # From the object in braces down to the one whose part is next.
        ranges: list[_Range] = []
        length = 0
        while p.kind is not Kind.R_BRACE:
            first_store = len(self.in_ranges)
            is_first = length == 0
            if (
                p.kind is Kind.DOT
                or p.kind is Kind.L_BRACKET
                or (p.kind is Kind.IDENTIFIER and p.peek().kind is Kind.COLON)
            ):
                self._designation(path, ranges)
                is_first = False
            while len(path) > 1 and not path[-1].has_next():
                path.pop()
                path[-1].step()
            if not path[-1].has_next():
                self._excess(whole)
            else:
                if p.kind is Kind.L_BRACE:
                    self.braced(self._enter_next(path[-1]))
                else:
                    value = expressions.assignment(p)
                    if (
                        is_first
                        and isinstance(value, StringLiteral)
                        and whole.type.is_array
                        and _sets_array(value, whole.type)
                    ):
                        self.set(whole, value)
                        while p.accept(Kind.COMMA) and not p.at(Kind.R_BRACE):
                            self._excess(whole)
                        return value.type.length
                    self._set_next(path, value)
                while len(ranges) > 0:
                    self._repeat(path, ranges.pop(), first_store)
                self._take_numbers(path[-1])
                length = max(length, whole.index + 1)
                path[-1].step()
            if not p.accept(Kind.COMMA):
                break
        return length

    def _take_numbers(self, array: _Part) -> None:
        """After one element of an array of integers, set in bulk those that follow it as plain numbers."""
        p = self.p
        element = array.type.base
        if p.kind is not Kind.COMMA or p.lookahead is not None or self.open_ranges > 0 or self.is_exact:
            return
        if not array.type.is_array or not element.is_integer or element.bits != 8 * element.size or element.has_parts:
            return
        largest = (1 << min(element.bits, 32)) - 1
        while True:
            offset = array.offset + (array.index + 1) * element.size
            most = min(_NUMBERS_AT_ONCE, self.contents.room_for_integers(offset, element.size))
            if array.type.length != UNKNOWN:
                most = min(most, array.type.length - array.index - 1)
            self.numbers.clear()
            if most > 0:
                p.preprocessor.take_numbers(self.numbers, most, largest)
            if not self.numbers:
                return
            self.contents.put_integers(offset, element.size, self.numbers)
            array.index += len(self.numbers)

    def _enter_next(self, outer: _Part) -> _Part:
        """The next part of `outer`, which is about to get a value."""
        record = outer.type.record
        part = outer.next()
        if record is not None:
            if record.is_union:
                key = (outer.offset, record.type)
                if self.union_members.get(key, outer.index) != outer.index:
                    self.contents.clear(outer.offset, outer.type.size)
                self.union_members[key] = outer.index
            if part.type.size == UNKNOWN:
                self._check_flexible(outer)
        return part

    def _check_flexible(self, owner: _Part) -> None:
        """Its elements make the object larger, so nothing may follow them."""
        if self.p.at(Kind.L_BRACE) and self.p.peek().kind is Kind.R_BRACE:
            return
        if not self.is_static:
            self.p.fail("a flexible array member can only be initialized in a static object")
        if owner.type.plain is not self.type.plain:
            self.p.fail("a flexible array member cannot be initialized inside another object")

    def _set_next(self, path: list[_Part], value: Expr) -> None:
        """Where braces are left out, the value goes to the first part that can take it."""
        while True:
            part = self._enter_next(path[-1])
            type = part.type
            if not _is_aggregate(type) or value.type.is_error or value.type.plain is type.plain:
                break
            if (type.is_array and isinstance(value, StringLiteral) and _sets_array(value, type)) or (
                type.is_vector and value.type.is_vector
            ):
                break
            if not part.has_next():
                self._warn_excess(part, value.location)
                return
            if part.offset > 0 or not self.p.at(Kind.R_BRACE):
                self.cx.warn_about("missing-braces", value, "suggest braces around initialization of subobject")
            path.append(part)
        self.set(part, value)

    def set(self, part: _Part, value: Expr) -> None:
        type = part.type
        if not type.is_array:
            value = assigned(self.cx, value, type, Purpose.INITIALISATION)
        elif isinstance(value, StringLiteral):
            value = self._fitted(value, type)
        if self.open_ranges > 0:
            again = value
            if not self.is_static and not is_constant(value) and not type.is_array and not value.type.is_error:
                again = Name(
                    value.type.unqualified, value.location, self.cx.temporary(value.type.unqualified, value.location)
                )
                value = Assign(again.type, value.location, again, value)
            self.in_ranges.append(Store(part.offset, again, part.bit_field))
        self.contents.put(part.offset, value, part.bit_field)

    def _fitted(self, string: StringLiteral, array: Type) -> Expr:
        if array.length == UNKNOWN:
            return string
        if len(string.data) > array.size:
            self.cx.warn_about("excess-initializers", string, f"initializer-string is too long for {describe(array)}")
        return StringLiteral(array, string.location, string.data[: array.size])

    def _repeat(self, path: list[_Part], repeat: _Range, first_store: int) -> None:
        stores = self.in_ranges[first_store:]
        stride = repeat.array.type.base.size
        self.open_ranges -= 1
        weight = sum(1 if is_constant(store.value) else REPEATED_STORE_WEIGHT for store in stores)
        self.cx.repeated_values += weight * repeat.count
        if self.cx.repeated_values > MAX_REPEATED_VALUES:
            self.cx.diagnostics.fatal(self.p.token.location, f"ranges set more than {MAX_REPEATED_VALUES} values")
        whole_elements = path[-1] is repeat.array
        start = repeat.array.next().offset
        for count in range(1, repeat.count + 1 if len(stores) > 0 or start + stride < self.contents.end else 0):
            if whole_elements:
                self.contents.clear(start + count * stride, stride)
            for store in stores:
                self.contents.put(store.offset + count * stride, store.value, store.bit_field)
                if self.open_ranges > 0:
                    self.in_ranges.append(Store(store.offset + count * stride, store.value, store.bit_field))
        is_inside = False
        for part in path:
            part.offset += repeat.count * stride if is_inside else 0
            is_inside = is_inside or part is repeat.array
        repeat.array.index += repeat.count

    def _designation(self, path: list[_Part], ranges: list[_Range]) -> None:
        """designation: ('[' constant ('...' constant)? ']' | '.' identifier)+ '='? | identifier ':'"""
        p = self.p
        while len(path) > 1:
            path.pop()
        if p.at(Kind.IDENTIFIER):
            self._designate_member(path)
            p.advance()
            return
        while True:
            if p.accept(Kind.DOT):
                self._designate_member(path)
            else:
                self._designate_element(path[-1], ranges)
            if not p.at(Kind.DOT) and not p.at(Kind.L_BRACKET):
                break
            path.append(self._enter_next(path[-1]))
        if p.previous.kind is Kind.R_BRACKET:
            p.accept(Kind.ASSIGN)
        else:
            p.expect(Kind.ASSIGN)

    def _designate_member(self, path: list[_Part]) -> None:
        record = path[-1].type.record
        if record is None:
            self.p.fail(f"field designator cannot initialize type {describe(path[-1].type)}")
        token = self.p.expect(Kind.IDENTIFIER)
        name = token.word.text
        if name not in record.field_index:
            report_missing_member(self.cx, path[-1].type, record, name, token.location)
            raise SyntaxFault()
        while record is not None:
            path[-1].index = record.field_index[name]
            if record.fields[path[-1].index].name != "":
                return
            path.append(self._enter_next(path[-1]))
            record = path[-1].type.record

    def _designate_element(self, array: _Part, ranges: list[_Range]) -> None:
        p = self.p
        if not array.type.is_array and not array.type.is_vector:
            p.fail(f"array designator cannot initialize type {describe(array.type)}")
        opening = p.open(Kind.L_BRACKET)
        array.index = self._index(array.type)
        if p.accept(Kind.ELLIPSIS):
            last = self._index(array.type)
            if last < array.index:
                p.fail("array designator range is empty")
            ranges.append(_Range(array, last - array.index))
            self.open_ranges += 1
        p.close(Kind.R_BRACKET, opening)

    def _index(self, array: Type) -> int:
        index = integer_constant(self.cx, expressions.constant(self.p), "array designator")
        if index is None:
            raise SyntaxFault()
        bound = array.length if array.length != UNKNOWN else MAX_OBJECT_SIZE // max(array.base.size, 1)
        if not 0 <= index.value < bound:
            self.cx.reject(index, f"array designator index ({index.value}) is outside the bounds of {describe(array)}")
            raise SyntaxFault()
        return index.value
