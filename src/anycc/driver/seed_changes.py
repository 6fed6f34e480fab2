"""Which changes to builtin.py a seed can bridge, and the procedure for each of the rest."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from anycc.driver.seed_shapes import Form, Member, Shape, adopt_new_types, reachable, replacements


class Procedure(Enum):
    NONE = auto()
    TRIVIAL = auto()
    ADD_FIELD = auto()
    REMOVE_FIELD = auto()
    RENAME = auto()
    SEPARATE = auto()
    REPLACE_TYPE = auto()
    FINISH_REPLACING = auto()


@dataclass(eq=False, slots=True)
class Change:
    """`subject` is the type or the field that the procedure's steps are about."""

    procedure: Procedure
    subject: str
    description: str


BOOTSTRAP: Final = "cc -o bootstrap bootstrap.c && ./bootstrap"
_OLD_BY_NAME: Final = "anycc self build -Dvalue-interpret-mode=by_name -o build/anycc-old"
_OLD_DIRECT: Final = "anycc self build -Dvalue-interpret-mode=direct -o build/anycc-old"
_UPDATE: Final = "build/anycc-old self update-seed"
_FINISH: Final = [
    BOOTSTRAP,
    "build/anycc2 self update-seed  # Commit only this seed, together with its source.",
]
_FROM_NEW_TYPE: Final = ["# Delete the old @, and rename New@ to @ everywhere."] + _FINISH

# Shell commands, with the edits between them as comments. @ stands for the subject.
_STEPS: Final = {
    Procedure.TRIVIAL: [
        "PYTHONPATH=src python3 -m anycc self update-seed  # Commit the seed together with its source.",
        BOOTSTRAP,
    ],
    Procedure.ADD_FIELD: [
        f"git stash && {_OLD_BY_NAME} && git stash pop",
        "# Give @ a default that is safe for the old compiler to hand to programs.",
        _UPDATE,
        "# Remove that default.",
    ]
    + _FINISH,
    Procedure.REMOVE_FIELD: [
        "git stash",
        "# Give @ a default that is safe for the old compiler to assume.",
        _OLD_BY_NAME,
        "git checkout src/anycc/lib/builtin.py && git stash pop",
        _UPDATE,
    ]
    + _FINISH,
    Procedure.RENAME: [f"git stash && {_OLD_DIRECT} && git stash pop", _UPDATE] + _FINISH,
    Procedure.SEPARATE: ["# Make these changes to @ one at a time, and ask again for each."],
    Procedure.REPLACE_TYPE: [
        f"git stash && {_OLD_BY_NAME} && git stash pop",
        '# Put the old @ back, and name the new type New@. Make the compiler use New@, but look it up as "@".',
        _UPDATE,
    ]
    + _FROM_NEW_TYPE,
    Procedure.FINISH_REPLACING: [f"git stash && {_OLD_BY_NAME} && git stash pop", _UPDATE] + _FROM_NEW_TYPE,
}
_FORM_NAMES: Final = {Form.ENUM: "an enum", Form.STRUCT: "a struct", Form.UNION: "a tagged union"}


def steps_of(change: Change) -> list[str]:
    return [step.replace("@", change.subject) for step in _STEPS[change.procedure]]


def classify(
    seeds: dict[str, Shape], new: dict[str, Shape], interpreted: list[str], uninterpreted: list[str]
) -> list[Change]:
    """How the new types differ from the seed's. The lists name the types that the compiler converts."""
    unfinished = replacements(new)
    if unfinished:
        changes: list[Change] = []
        for name in unfinished:
            procedure = Procedure.FINISH_REPLACING
            changes.append(Change(procedure, name[3:], f"{name} is on its way to replace {name[3:]}"))
        return changes
    old = adopt_new_types(seeds)
    comparison = _Comparison(old, new, reachable(old, interpreted), reachable(old, uninterpreted))
    for shape in old.values():
        if shape.name in new:
            comparison.compare(shape, new[shape.name])
        elif shape.name in interpreted or shape.name in uninterpreted:
            comparison.note(
                Procedure.REPLACE_TYPE, shape, shape.name, f"{shape.name} is gone, and the seed looks for it"
            )
    return comparison.changes


class _Comparison:
    def __init__(self, old: dict[str, Shape], new: dict[str, Shape], read: set[str], written: set[str]) -> None:
        self.old = old
        self.new = new
        self.interpreted = read
        self.uninterpreted = written
        self.changes: list[Change] = []

    def note(self, procedure: Procedure, shape: Shape, subject: str, description: str) -> None:
        if shape.name not in self.interpreted and shape.name not in self.uninterpreted:
            procedure = Procedure.NONE
            description += f"; the compiler never converts {shape.name}"
        self.changes.append(Change(procedure, subject, description))

    def compare(self, old: Shape, new: Shape) -> None:
        name = old.name
        if old.form is not new.form:
            description = f"{name} was {_FORM_NAMES[old.form]} and is now {_FORM_NAMES[new.form]}"
            self.note(Procedure.REPLACE_TYPE, old, name, description)
            return
        added = [member for member in new.members if old.find(member.name) is None]
        removed = [member for member in old.members if new.find(member.name) is None]
        if removed and self._differ_only_in_names(old, new):
            for index, member in enumerate(removed):
                self.note(Procedure.RENAME, old, name, f"{name}.{member.name} is renamed to {added[index].name}")
            return
        for member in old.members:
            kept = new.find(member.name)
            if kept is not None and kept.types != member.types:
                self.note(Procedure.REPLACE_TYPE, old, name, f"{name}.{member.name} has another type")
        if old.form is Form.STRUCT and added and removed:
            description = f"{name} gains {added[0].name} and loses {removed[0].name}, which is not a plain rename"
            self.note(Procedure.SEPARATE, old, name, description)
            return
        for member in added:
            self._note_added(old, member)
        for member in removed:
            self._note_removed(old, member)
        if not added and not removed and _layout(old) != _layout(new):
            self.note(Procedure.NONE, old, name, f"the members of {name} have moved, and the seed goes by name")

    def _differ_only_in_names(self, old: Shape, new: Shape) -> bool:
        """What the direct mode takes for a rename: no known name has moved, and types and tags are as they were."""
        if len(old.members) != len(new.members):
            return False
        for index, before in enumerate(old.members):
            after = new.members[index]
            if before.name != after.name and (new.find(before.name) is not None or old.find(after.name) is not None):
                return False
            if old.form is Form.UNION and before.name != after.name:
                if _field_types(self.old[before.name]) != _field_types(self.new[after.name]):
                    return False
            elif before.types != after.types or before.tag != after.tag:
                return False
        return True

    def _note_added(self, shape: Shape, member: Member) -> None:
        subject = f"{shape.name}.{member.name}"
        if shape.form is not Form.STRUCT:
            self.note(Procedure.NONE, shape, subject, f"{subject} is added, and the seed goes by name")
        elif member.has_default:
            self.note(Procedure.NONE, shape, subject, f"{subject} is added with a default")
        elif shape.name not in self.uninterpreted:
            self.note(Procedure.NONE, shape, subject, f"{subject} is added to a type that is never uninterpreted")
        else:
            description = f"{subject} is added with no default to a type that the compiler uninterprets"
            self.note(Procedure.ADD_FIELD, shape, subject, description)

    def _note_removed(self, shape: Shape, member: Member) -> None:
        subject = f"{shape.name}.{member.name}"
        if shape.form is not Form.STRUCT:
            self.note(Procedure.NONE, shape, subject, f"{subject} is removed, and the seed goes by name")
        elif shape.name not in self.interpreted:
            self.note(Procedure.NONE, shape, subject, f"{subject} is removed from a type that is never interpreted")
        elif member.has_default:
            self.note(Procedure.NONE, shape, subject, f"{subject} is removed, and the seed has a default for it")
        else:
            description = f"{subject} is removed from a type that the compiler interprets"
            self.note(Procedure.REMOVE_FIELD, shape, subject, description)


def _layout(shape: Shape) -> list[str]:
    return [f"{member.name}={member.tag}" for member in shape.members]


def _field_types(shape: Shape) -> list[str]:
    return ["|".join(member.types) for member in shape.members]
