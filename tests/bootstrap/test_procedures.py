"""Each way to change builtin.py or the dialect, from the edit to a working compiler.

Where a new seed is needed, the test runs the very commands that `anycc self advise` prints.
"""

import pytest

from tests.bootstrap.checkout import BOOTSTRAP, Checkout

pytestmark = pytest.mark.slow

OLD_CONVENTIONS = r"(?s)class CallingConvention\(Enum\):.*?(?=class Binding)"
OLD_OPTIONS = r"(?s)@dataclass\(frozen=True\)\nclass ExternOptions:.*?\n\n\n"
NEW_TYPES = '''

class NewCallingConvention:
    """Now a tagged union."""


@dataclass(frozen=True)
class CFunction(NewCallingConvention):
    """Of the C library."""


@dataclass(frozen=True)
class CliMethod(NewCallingConvention):
    assembly: str = ""


@dataclass(frozen=True)
class NewExternOptions:
    binding: Binding = field(default_factory=OwnName)
    calling_convention: NewCallingConvention = field(default_factory=CFunction)
    pure: bool = False
'''


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    checkout = Checkout.create(tmp_path_factory.mktemp("base"))
    checkout.shell("anycc self update-seed")
    checkout.commit()
    return checkout


@pytest.fixture
def tree(base, tmp_path):
    return base.copy(tmp_path)


def assert_no_update_needed(tree, reason):
    advice = tree.shell("anycc self advise").stdout
    assert reason in advice
    assert "The seed is enough" in advice
    tree.shell(BOOTSTRAP)
    tree.assert_works()


def assert_shortcut_fails(tree, message, command=BOOTSTRAP):
    assert message in tree.shell(command, status=1).stderr


def follow_advice(tree, reason, *edits):
    """Run the commands, and make the next of `edits` at each comment between them."""
    advice = tree.shell("anycc self advise", status=1).stdout
    assert reason in advice
    waiting = list(edits)
    for step in [line.strip() for line in advice.splitlines() if line.startswith("    ")]:
        if step.startswith("#"):
            waiting.pop(0)()
        else:
            tree.shell(step)
    assert not waiting
    tree.assert_works()
    assert "The seed is enough" in tree.shell("anycc self advise").stdout


def start_from_here(tree):
    """Make the edits so far part of the past: committed, and in the seed."""
    tree.shell("python3 -m anycc self update-seed", PYTHONPATH="src")
    tree.commit()


def name_strlen_explicitly(tree, arguments):
    tree.edit("@extern\ndef strlen", f"@extern(ExternOptions(OtherName({arguments})))\ndef strlen")
    tree.edit("import Abi, ", "import Abi, ExternOptions, OtherName, ", only="lib/std/libc.py")


def test_adding_and_removing_enum_members(tree):
    tree.edit_builtin(r"(class CallingConvention\(Enum\):\n)", r"\1    FAST = auto()\n")
    tree.edit_builtin(r"    DOTNET = auto\(\)\n", "    HAIKU = auto()\n    DOTNET = auto()\n")
    tree.edit(r".*\bMSVC = auto.*\n|, Abi\.MSVC", "")
    assert_shortcut_fails(tree, "in direct mode", "anycc self build --emit c -o build/direct.c")
    assert_no_update_needed(tree, "Abi.MSVC is removed")


def test_adding_a_union_variant(tree):
    tree.edit_builtin(
        r"(class OwnName\()", r"class Ordinal(Binding):\n    number: int\n\n\n@dataclass(frozen=True)\n\1"
    )
    assert_no_update_needed(tree, "Binding.Ordinal is added")


def test_removing_a_union_variant(tree):
    tree.edit_builtin(r"@dataclass\(frozen=True\)\nclass OtherName.*\n.*\n", "")
    tree.edit(r"options\.binding\.name if .* else |OtherName, ", "")
    assert_no_update_needed(tree, "Binding.OtherName is removed")


def test_adding_a_field_that_is_never_uninterpreted(tree):
    tree.edit_builtin(r"(class OtherName.*\n)", r"\1    version: int\n")
    name_strlen_explicitly(tree, '2, "strlen"')
    assert_no_update_needed(tree, "OtherName.version is added to a type that is never uninterpreted")


def test_adding_a_field_with_a_default(tree):
    tree.edit_builtin("    column: int\n", '    column: int\n    function: str = "?"\n')
    assert_no_update_needed(tree, "SourceLocation.function is added with a default")


def test_adding_a_field_without_a_default(tree):
    tree.edit_builtin("    column: int\n", "    column: int\n    function: str\n")
    tree.edit(r"(?s)(= SourceLocation\(.*?position_column\(position\))", r'\1, "?"')
    assert_shortcut_fails(tree, "cannot uninterpret SourceLocation.function in by_name mode")
    follow_advice(
        tree,
        "SourceLocation.function is added with no default",
        lambda: tree.edit_builtin("function: str", 'function: str = ""'),
        lambda: tree.edit_builtin('function: str = ""', "function: str"),
    )


def test_removing_a_field_that_is_never_interpreted(tree):
    tree.edit_builtin("    column: int\n", "")
    tree.edit(r"(?s)(= SourceLocation\(.*?), position_column\(position\)", r"\1")
    assert_no_update_needed(tree, "SourceLocation.column is removed from a type that is never interpreted")


def test_removing_a_field_that_is_interpreted(tree):
    tree.edit_builtin(r"(class OtherName.*\n.*\n)", r"\1    version: int\n")
    name_strlen_explicitly(tree, '"strlen", 2')
    start_from_here(tree)
    tree.shell(f"{BOOTSTRAP} && cp build/anycc2 build/anycc")
    tree.edit_builtin("    version: int\n", "")
    tree.edit('"strlen", 2', '"strlen"')
    assert_shortcut_fails(tree, "cannot interpret OtherName.version in by_name mode")
    tree.tools = f"{tree.root}/build:{tree.tools}"
    follow_advice(
        tree,
        "OtherName.version is removed from a type that the compiler interprets",
        lambda: tree.edit_builtin("version: int", "version: int = 0"),
    )


@pytest.mark.parametrize(
    ("old", "new", "subject"),
    [
        (r"(CallingConvention\.|    )C\b(?= = auto|\n)", r"\1NATIVE", "CallingConvention.C"),
        ("OwnName", "SameName", "Binding.OwnName"),
        (r"(options\.|\n    )pure(?=: bool = False  # The result| else)", r"\1effectless", "ExternOptions.pure"),
    ],
    ids=["enum", "union", "struct"],
)
def test_renaming(tree, old, new, subject):
    tree.edit(old, new)
    assert_shortcut_fails(tree, "in by_name mode")
    follow_advice(tree, f"{subject} is renamed")


def become_a_union(tree):
    tree.edit_builtin(r"\Z", NEW_TYPES)
    tree.edit(r'(?<!")\bExternOptions', "NewExternOptions", only="dialect/**/*.py")
    tree.edit(r"(options\.calling_convention) is CallingConvention\.CLI", r"isinstance(\1, CliMethod)")
    tree.edit("import CallingConvention", "import CliMethod", only="dialect/**/*.py")


def drop_the_old_types(tree):
    tree.edit_builtin(OLD_CONVENTIONS, "")
    tree.edit_builtin(OLD_OPTIONS, "")
    tree.edit(r"\bNew(CallingConvention|ExternOptions)", r"\1")


def test_an_enum_becomes_a_tagged_union(tree):
    become_a_union(tree)
    drop_the_old_types(tree)
    assert_shortcut_fails(tree, "cannot interpret ExternOptions.calling_convention")

    def keep_both_types():
        tree.shell("git checkout src")
        become_a_union(tree)
        assert "on its way to replace" in tree.shell("anycc self advise", status=1).stdout

    follow_advice(tree, "was an enum and is now a tagged union", keep_both_types, lambda: drop_the_old_types(tree))


def add_an_intrinsic(tree):
    """Its body, which only CPython runs, is outside the dialect."""
    tree.edit(r'(    "count_ones": Op\.POPCOUNT,\n)', r'\1    "mix": Op.XOR,\n')
    body = '\n\ndef mix(a: int, b: int) -> int:\n    return getattr(a, "__xor__")(b)\n'
    tree.edit(r"\Z", body, only="lib/std/intrinsics.py")


def use_the_intrinsic(tree):
    tree.edit(
        r"(from anycc.lib.std import system\n)", r"\1from anycc.lib.std import intrinsics\n", only="driver/main.py"
    )
    tree.edit(r"(def main.*\n.*\n)", r"\1    assert intrinsics.mix(5, 3) == 6\n", only="driver/main.py")


def test_a_new_feature_through_any_existing_compiler(tree):
    add_an_intrinsic(tree)
    tree.shell("anycc self update-seed")
    use_the_intrinsic(tree)
    tree.shell(BOOTSTRAP)
    tree.assert_works()


def test_a_new_feature_that_is_used_at_once(tree):
    add_an_intrinsic(tree)
    use_the_intrinsic(tree)
    assert_shortcut_fails(tree, "the seed cannot compile this source")
    follow_advice(tree, "a feature of the dialect")


def test_a_bug_fix(tree):
    tree.edit(r'Op\.ZEXT: "\(u64\)', 'Op.ZEXT: "(u65)', only="backend/c/*.py")
    tree.shell("anycc self update-seed && git checkout src")
    assert_shortcut_fails(tree, "once the fault is fixed, run `anycc self update-seed`")
    tree.shell(f"anycc self update-seed && {BOOTSTRAP}")
    tree.assert_works()


def test_verify_seed(tree):
    tree.edit("VERSION: Final = ", "VERSION: Final =  ")
    tree.commit()
    assert "reproduces" in tree.shell("anycc self verify-seed").stdout

    tree.edit("anycc1: error", "anycc1: oops")
    tree.shell("anycc self update-seed && git checkout src")
    tree.commit()
    assert_shortcut_fails(tree, "the seed was not made from commit", "anycc self verify-seed")

    tree.shell("cp stage1/anycc1.wasm build/other.wasm && anycc self update-seed")
    provenance = tree.root / "stage1/PROVENANCE"
    lines = provenance.read_text().splitlines(keepends=True)
    tree.shell("cp build/other.wasm stage1/anycc1.wasm")
    assert_shortcut_fails(tree, "not the file that stage1/PROVENANCE describes", "anycc self verify-seed")

    lines[1] = tree.shell("git show HEAD:stage1/PROVENANCE").stdout.splitlines(keepends=True)[1]
    provenance.write_text("".join(lines))
    assert_shortcut_fails(tree, "does not reproduce", "anycc self verify-seed")
