"""The ILAsm-like notation for types and members, as `docs/cli-import.md` gives it.

The back end's own routines use it too. For them `[.]` is the assembly being written.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Final, NoReturn

from anycc.backend.cil import signatures
from anycc.backend.cil.metadata import CORE_LIBRARY, Metadata
from anycc.backend.cil.references import Reference
from anycc.backend.cil.signatures import field_signature, instantiated, method_signature, named_type

_PUNCTUATION: Final = "()[]<>,*&:! "
_NESTING_LIMIT: Final = 32
_PRIMITIVE_OWNERS: Final = {name: signature for signature, name in signatures.SYSTEM_NAMES.items()}


class NotationError(Exception):
    def __init__(self, message: str) -> None:
        self.message = message


class Passing(Enum):
    """How a value of a type crosses between C and .NET."""

    SCALAR = auto()
    ENUM = auto()
    HANDLE = auto()
    BOXED = auto()
    BITS = auto()
    UTF8 = auto()
    SPAN = auto()
    DELEGATE = auto()
    HANDLER = auto()
    EVENT = auto()


_NAMED_TYPES: Final = {
    "class": Passing.HANDLE,
    "valuetype": Passing.BOXED,
    "enum": Passing.ENUM,
    "bits": Passing.BITS,
    "delegate": Passing.DELEGATE,
    "handler": Passing.HANDLER,
    "event": Passing.EVENT,
}
_SPANS: Final = {"span": "System.Span`1", "readonlyspan": "System.ReadOnlySpan`1"}


@dataclass(eq=False, slots=True)
class CliType:
    signature: bytes
    passing: Passing
    actual: bytes  # The signature with the owner's type arguments put in for `!0`, `!1`, ...
    name: str = ""
    reference: Reference | None = None  # The assembly that defines it, if that is at hand.


@dataclass(eq=False, slots=True)
class Member:
    token: int
    owner: CliType
    has_this: bool
    result: CliType
    parameters: list[CliType]


def _plain(signature: bytes, passing: Passing) -> CliType:
    return CliType(signature, passing, signature)


class Notation:
    """A cursor over one line of the notation."""

    def __init__(self, metadata: Metadata, text: str) -> None:
        self.names_assembly = False
        self.references: list[Reference] = []
        self._metadata = metadata
        self._text = text
        self._at = 0
        self._depth = 0
        self._type_arguments: list[CliType] = []
        self._method_arguments: list[CliType] = []

    def fail(self, expected: str) -> NoReturn:
        rest = self._text[self._at :]
        raise NotationError(f"expected {expected} " + (f"before '{rest}'" if rest else "at the end"))

    def at_end(self) -> bool:
        while self._text.startswith(" ", self._at):
            self._at += 1
        return self._at == len(self._text)

    def expect_end(self) -> None:
        if not self.at_end():
            self.fail("nothing more")

    def accept(self, punctuation: str) -> bool:
        if self.at_end() or not self._text.startswith(punctuation, self._at):
            return False
        self._at += len(punctuation)
        return True

    def expect(self, punctuation: str) -> None:
        if not self.accept(punctuation):
            self.fail(f"'{punctuation}'")

    def peek_word(self) -> str:
        self.at_end()
        end = self._at
        while end < len(self._text) and self._text[end] not in _PUNCTUATION:
            end += 1
        return self._text[self._at : end]

    def word(self) -> str:
        word = self.peek_word()
        if not word:
            self.fail("a name")
        self._at += len(word)
        return word

    def accept_word(self, word: str) -> bool:
        return self.peek_word() == word and self.accept(word)

    def type(self) -> CliType:
        """type: base-type ('*' | '&' | '[]' | 'pinned')*"""
        found = self._base_type()
        while True:
            if self.accept("*"):
                found = _wrapped(signatures.POINTER, found, Passing.SCALAR)
            elif self.accept("&"):
                found = _wrapped(signatures.BY_REF, found, Passing.SCALAR)
            elif self.accept("[]"):
                found = _wrapped(signatures.ARRAY, found, Passing.HANDLE)
            elif self.accept_word("pinned"):
                found = _wrapped(signatures.PINNED, found, found.passing)
            else:
                return found

    def owner(self) -> CliType:
        """owner: ('class' | 'valuetype' | 'bits')? type-name | type"""
        word = self.peek_word()
        if word in _NAMED_TYPES or word in _SPANS or word in signatures.PRIMITIVE_BY_NAME or self._is_next("!"):
            return self.type()
        return self._named_type(Passing.HANDLE)

    def method(self) -> Member:
        """method: 'instance'? type owner '::' name ('<' types '>')? '(' types ')'"""
        has_this = self.accept_word("instance")
        result, owner, name = self._head()
        arguments = [argument.signature for argument in self._method_arguments]
        member = self._with_parameters(owner, name, has_this, result, len(arguments))
        if arguments:
            member.token = self._metadata.method_spec(member.token, arguments)
        return member

    def constructor(self) -> Member:
        """constructor: owner '(' types ')'"""
        return self._with_parameters(self.owner(), ".ctor", True, _plain(signatures.VOID, Passing.SCALAR), 0)

    def field(self) -> Member:
        """field: 'instance'? type owner '::' name"""
        has_this = self.accept_word("instance")
        result, owner, name = self._head()
        token = self._member_token(owner, name, field_signature(result.signature))
        return Member(token, owner, has_this, result, [])

    def signature(self) -> bytes:
        """signature: type '(' types ')'"""
        result = self.type()
        self.expect("(")
        return method_signature(result.signature, [parameter.signature for parameter in self._types(")")])

    def _is_next(self, punctuation: str) -> bool:
        return not self.at_end() and self._text.startswith(punctuation, self._at)

    def _head(self) -> tuple[CliType, CliType, str]:
        """A member's type, owner and name. The type is read again once the type arguments are known."""
        start = self._at
        self.type()
        owner = self.owner()
        self.expect("::")
        name = self.word()
        if self.accept("<"):
            self._method_arguments = self._types(">")
        end = self._at
        self._at = start
        result = self.type()
        self._at = end
        return result, owner, name

    def _with_parameters(self, owner: CliType, name: str, has_this: bool, result: CliType, generics: int) -> Member:
        self.expect("(")
        parameters = self._types(")")
        blob = method_signature(result.signature, [parameter.signature for parameter in parameters], has_this, generics)
        return Member(self._member_token(owner, name, blob), owner, has_this, result, parameters)

    def _member_token(self, owner: CliType, name: str, signature: bytes) -> int:
        fault = "" if owner.reference is None else owner.reference.fault_of(owner.name, name, signature)
        if fault:
            raise NotationError(fault)
        return self._metadata.member_ref(self._metadata.type_token(owner.signature), name, signature)

    def _types(self, closer: str) -> list[CliType]:
        self._depth += 1
        if self._depth > _NESTING_LIMIT:
            raise NotationError(f"types nest more than {_NESTING_LIMIT} deep")
        found: list[CliType] = []
        while not self.accept(closer):
            if found and not self.accept(","):
                self.fail(f"',' or '{closer}'")
            found.append(self.type())
        self._depth -= 1
        return found

    def _base_type(self) -> CliType:
        if self.accept("!"):
            return self._variable()
        word = self.peek_word()
        if word in signatures.PRIMITIVE_BY_NAME:
            passing = Passing.HANDLE if word in ("string", "object") else Passing.SCALAR
            return _plain(signatures.PRIMITIVE_BY_NAME[self.word()], passing)
        if word in _NAMED_TYPES:
            return self._named_type(_NAMED_TYPES[self.word()])
        if word in _SPANS:
            span = named_type(self._metadata.type_ref(_SPANS[self.word()], "System.Runtime"), True)
            self.names_assembly = True
            self.expect("<")
            return self._instance_of(span, Passing.SPAN)
        if not self.accept_word("utf8"):
            self.fail("a type")
        return _plain(signatures.STRING, Passing.UTF8)

    def _variable(self) -> CliType:
        of_method = self.accept("!")
        digit = self.peek_word()
        if len(digit) != 1 or not "0" <= digit <= "9":
            self.fail("the number of a type argument")
        index = int(self.word())
        signature = (signatures.METHOD_VARIABLE if of_method else signatures.TYPE_VARIABLE) + bytes([index])
        arguments = self._method_arguments if of_method else self._type_arguments
        if index >= len(arguments):
            return _plain(signature, Passing.HANDLE)
        argument = arguments[index]
        return CliType(signature, argument.passing, argument.actual)

    def _named_type(self, passing: Passing) -> CliType:
        """type-name: ('[' assembly ']')? dotted-name ('<' types '>')?"""
        assembly = ""
        if self.accept("["):
            assembly = self.word()
            self.expect("]")
            self.names_assembly = True
        name = self.word()
        if not assembly and name in _PRIMITIVE_OWNERS:
            return _plain(_PRIMITIVE_OWNERS[name], passing)
        reference = self._reference_for(assembly, name)
        assembly = reference.name if reference is not None else assembly or CORE_LIBRARY
        if assembly == CORE_LIBRARY and name.split(".")[0] not in ("System", "Microsoft"):
            raise NotationError(f"'{name}' is not in the base library; give its assembly with -r")
        token = self._metadata.defined_type(name) if assembly == "." else self._metadata.type_ref(name, assembly)
        if token == 0:
            raise NotationError(f"the assembly has no type '{name}'")
        signature = named_type(token, passing in (Passing.BOXED, Passing.ENUM, Passing.BITS))
        found = self._instance_of(signature, passing) if self.accept("<") else _plain(signature, passing)
        found.name = name
        found.reference = reference
        return found

    def _reference_for(self, assembly: str, name: str) -> Reference | None:
        for reference in self.references:
            if reference.name == assembly or (not assembly and name.split("/")[0] in reference.types):
                return reference
        return None

    def _instance_of(self, generic: bytes, passing: Passing) -> CliType:
        arguments = self._types(">")
        if not self._is_next("::") and not self._is_next("("):
            signature = instantiated(generic, [argument.signature for argument in arguments])
            return CliType(signature, passing, instantiated(generic, [argument.actual for argument in arguments]))
        self._type_arguments = arguments
        return _plain(instantiated(generic, [argument.signature for argument in arguments]), passing)


def _wrapped(prefix: bytes, inner: CliType, passing: Passing) -> CliType:
    return CliType(prefix + inner.signature, passing, prefix + inner.actual)
