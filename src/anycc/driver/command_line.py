"""Turn the words of a command line into `Options`."""

from __future__ import annotations

from typing import Final

from anycc.c.pp.dependencies import quote_for_make
from anycc.driver import option_table
from anycc.driver.errors import DriverError, usage_error
from anycc.driver.option_table import Action, Form, Option, find_option, matches, matches_any
from anycc.driver.options import Emit, Input, InputKind, Options, Stage
from anycc.driver.paths import extension
from anycc.driver.response_files import expand_response_files
from anycc.lib.std import system
from anycc.support.suggestions import did_you_mean
from anycc.target.host import host_target
from anycc.target.target import select_target

_LANGUAGES: Final = {
    "c": InputKind.C,
    "c-header": InputKind.C,
    "cpp-output": InputKind.PREPROCESSED_C,
    "assembler-with-cpp": InputKind.ASSEMBLY,
    "python": InputKind.PYTHON,
}
_EXTENSIONS: Final = {
    ".c": InputKind.C,
    ".h": InputKind.C,
    ".i": InputKind.PREPROCESSED_C,
    ".py": InputKind.PYTHON,
    ".S": InputKind.ASSEMBLY,
}
_FOREIGN_EXTENSIONS: Final = {
    ".cc": "C++",
    ".cpp": "C++",
    ".cxx": "C++",
    ".C": "C++",
    ".m": "Objective-C",
    ".s": "assembly",
    ".asm": "assembly",
}
_TEXTS: Final = {"c": Emit.C, "llvm": Emit.LLVM, "ir": Emit.IR}
_LEVELS: Final = {"0": 0, "g": 1, "1": 1, "": 1, "2": 2, "s": 2, "z": 2, "3": 2, "fast": 2}
_VISIBILITIES: Final = ["default", "protected", "hidden", "internal"]
_LONGEST_NUMBER: Final = 18


def parse_command_line(words: list[str], include_folder: str) -> Options:
    """`include_folder` holds the standard headers."""
    parser = _Parser()
    parser.read(expand_response_files(words))
    return parser.finish(include_folder)


class _Parser:
    def __init__(self) -> None:
        self.options = Options()
        self.language = "none"
        self.triple = ""
        self.arch_set = ""
        self.pointer_bits = 0
        self.switches: dict[str, bool] = {}  # -fNAME and -fno-NAME
        self.standard_headers = True
        self.last_folders: list[str] = []
        self.whole_archive = False
        self.linker_wants_value = False
        terminal = system.is_terminal(system.STDERR) and system.environment("TERM") != "dumb"
        self.colour_by_default = terminal and not system.environment("NO_COLOR")
        self.options.diagnostics.colour = self.colour_by_default

    def read(self, words: list[str]) -> None:
        index = 0
        while index < len(words):
            word = words[index]
            index += 1
            if word == "--":
                self.options.program_arguments = words[index:]
                return
            if word == "-" or not word.startswith("-"):
                self._add_file(word)
                continue
            option = find_option(word)
            if option is None:
                raise _unknown(word)
            value = word[len(option.spelling) :]
            if option.form is Form.LONG and value:
                value = value[1:]
            elif option.form in (Form.VALUE, Form.LONG) and not value:
                if index == len(words):
                    raise usage_error(f"missing value after '{word}'")
                value = words[index]
                index += 1
            self._apply(option, word, value)

    def finish(self, include_folder: str) -> Options:
        options = self.options
        self._choose_target()
        self._obey_switches()
        preprocessor = options.preprocessor
        if self.standard_headers:
            preprocessor.system_directories.append(include_folder)
        preprocessor.system_directories.extend(self.last_folders)
        epoch = system.environment("SOURCE_DATE_EPOCH")
        if epoch:
            preprocessor.timestamp = _number("SOURCE_DATE_EPOCH", epoch)
        for entry in options.inputs:
            if entry.path == "-" and not entry.is_source():
                if options.stage > Stage.PREPROCESS:
                    raise usage_error("name the language of the standard input, as in '-x c -'")
                entry.kind = InputKind.C
        return options

    def _choose_target(self) -> None:
        options = self.options
        arch_set = "32b" if self.pointer_bits == 32 and not self.arch_set else self.arch_set
        options.names_target = self.triple != "" or arch_set != ""
        if not options.names_target and options.emit in (Emit.C, Emit.LLVM):
            options.target = host_target()
        else:
            options.target = select_target(self.triple, arch_set)
        if options.target.is_dotnet and options.emit in (Emit.C, Emit.LLVM):
            raise usage_error("--emit c and --emit llvm are for native and wasm targets, not for .NET")
        for translation in options.target.translations():
            if self.pointer_bits not in (0, translation.model.pointer_size * 8):
                raise usage_error(f"-m{self.pointer_bits} contradicts the target {options.target.name()}")

    def _obey_switches(self) -> None:
        options = self.options
        switches = self.switches
        options.c.standard = options.preprocessor.standard
        options.c.builtins = switches.get("builtin", not switches.get("freestanding", False))
        options.c.common = switches.get("common", False)
        options.c.gnu89_inline = switches.get("gnu89-inline", options.preprocessor.standard == 1989)
        options.c.short_enums = switches.get("short-enums", False)
        options.char_is_signed = switches.get("signed-char", options.target.model.char_is_signed)
        options.inlining = switches.get("inline", True)
        for entry in options.inputs:
            if entry.kind is InputKind.C and switches.get("preprocessed", False):
                entry.kind = InputKind.PREPROCESSED_C

    def _add_file(self, path: str) -> None:
        kind = _LANGUAGES.get(self.language, _EXTENSIONS.get(extension(path), InputKind.LINKABLE))
        if kind is InputKind.LINKABLE and extension(path) in _FOREIGN_EXTENSIONS:
            raise DriverError(f"{path}: anycc compiles C, not {_FOREIGN_EXTENSIONS[extension(path)]}")
        self.options.inputs.append(Input(kind, path, self.whole_archive))

    def _stop_at(self, stage: Stage) -> None:
        if stage < self.options.stage:
            self.options.stage = stage

    def _apply(self, option: Option, word: str, value: str) -> None:
        options = self.options
        match option.action:
            case Action.OUTPUT:
                if not value:
                    raise usage_error("the name after '-o' is empty")
                options.output = value
            case Action.COMPILE:
                self._stop_at(Stage.COMPILE)
            case Action.PREPROCESS:
                self._stop_at(Stage.PREPROCESS)
            case Action.CHECK:
                self._stop_at(Stage.CHECK)
            case Action.PRINT_IR:
                self._stop_at(Stage.COMPILE)
                options.emit = Emit.IR
            case Action.EMIT:
                options.emit = _TEXTS[_one_of(option, value, list(_TEXTS))]
            case Action.LANGUAGE:
                self.language = _one_of(option, value, list(_LANGUAGES) + ["none"])
            case Action.TARGET:
                self.triple = value
            case Action.ARCH_SET:
                self.arch_set = value
            case Action.POINTER_BITS:
                self.pointer_bits = int(word[len("-m") :])
            case Action.LEVEL:
                options.level = _LEVELS[value] if value in _LEVELS else min(_number("-O", value), 2)
            case Action.DEBUG_INFO:
                if not value.startswith("no-") and not value.startswith("z"):
                    options.debug_info = value not in ("0", "gdb0")
            case Action.FEATURE:
                self._feature(word, value)
            case Action.MACHINE:
                if not matches_any(value, option_table.IDLE_MACHINE_OPTIONS):
                    raise _refused(word, "anycc's output does not depend on a processor's instructions")
            case Action.CONSTANT:
                equals = value.find("=")
                if equals <= 0:
                    raise usage_error(f"--constant takes MODULE.NAME=VALUE, not '{value}'")
                options.constants[value[:equals]] = value[equals + 1 :]
            case Action.CHECKED:
                options.checked = True
            case Action.VERIFY:
                options.verify = True
            case Action.TIMINGS:
                options.timings = True
            case Action.WORKERS:
                options.workers = _number("--jobs", value)
            case Action.VERBOSE:
                options.verbose = True
            case Action.QUESTION:
                options.questions.append(word)
            case Action.REFUSE:
                raise _refused(word, option.summary)
            case _:
                self._apply_to_preprocessor(option, value)
                self._apply_to_diagnostics(option, word, value)
                self._apply_to_link(option, value)

    def _apply_to_preprocessor(self, option: Option, value: str) -> None:
        preprocessor = self.options.preprocessor
        dependencies = self.options.dependencies
        match option.action:
            case Action.STANDARD:
                self._standard(value)
            case Action.ANSI:
                self._standard("c89")
            case Action.MACRO:
                preprocessor.macros.append(option.spelling[1:] + value)
            case Action.THREADS:
                preprocessor.macros.append("D_REENTRANT")
            case Action.INCLUDE_FOLDER:
                preprocessor.directories.append(value)
            case Action.QUOTE_FOLDER:
                preprocessor.quote_directories.append(value)
            case Action.SYSTEM_FOLDER:
                preprocessor.system_directories.append(value)
            case Action.LAST_FOLDER:
                self.last_folders.append(value)
            case Action.EMBED_FOLDER:
                preprocessor.embed_directories.append(value)
            case Action.FORCED_INCLUDE:
                preprocessor.forced_includes.append(value)
            case Action.MACRO_INCLUDE:
                preprocessor.macro_includes.append(value)
            case Action.KEEP_DEFINITIONS:
                preprocessor.keep_definitions = True
            case Action.KEEP_COMMENTS:
                preprocessor.keep_comments = True
            case Action.MISSING_HEADERS:
                preprocessor.allow_missing_headers = True
            case Action.NO_STANDARD_HEADERS:
                self.standard_headers = False
            case Action.NO_LINE_MARKERS:
                self.options.line_markers = False
            case Action.LIST_MACROS:
                self.options.list_macros = True
            case Action.DEPENDENCIES:
                dependencies.wanted = True
                dependencies.system_headers = not option.spelling.startswith("-MM")
                if not option.spelling.endswith("D"):
                    self._stop_at(Stage.LIST_DEPENDENCIES)
            case Action.DEPENDENCY_FILE:
                dependencies.path = value
            case Action.DEPENDENCY_TARGET:
                dependencies.targets.append(quote_for_make(value) if option.spelling == "-MQ" else value)
            case Action.PHONY_TARGETS:
                dependencies.phony_targets = True
            case Action.FOR_PREPROCESSOR:
                words = value.split(",")
                if len(words) > 1 and words[0] in ("-MD", "-MMD"):  # Here they take the file's name.
                    words.insert(1, "-MF")
                self.read(words)

    def _apply_to_diagnostics(self, option: Option, word: str, value: str) -> None:
        diagnostics = self.options.diagnostics
        match option.action:
            case Action.WARNING:
                diagnostics.apply_warning_option(value)
            case Action.NO_WARNINGS:
                diagnostics.suppress_warnings = True
            case Action.PEDANTIC:
                diagnostics.apply_warning_option("error=pedantic" if word.endswith("-errors") else "pedantic")
            case Action.ERROR_LIMIT:
                diagnostics.error_limit = _number(option.spelling, value)
            case Action.COLOUR:
                when = _one_of(option, value[1:], ["always", "never", "auto"]) if value else ""
                never = when == "never" or word.startswith("-fno-")
                diagnostics.colour = self.colour_by_default if when == "auto" else not never

    def _apply_to_link(self, option: Option, value: str) -> None:
        options = self.options
        match option.action:
            case Action.LIBRARY:
                options.inputs.append(Input(InputKind.LIBRARY_NAME, value, self.whole_archive))
            case Action.LIBRARY_FOLDER:
                options.library_folders.append(value)
            case Action.NO_STANDARD_LIBRARY:
                options.standard_library = False
            case Action.SHARED:
                options.shared = True
            case Action.VISIBILITY:
                options.c.hidden_by_default = _one_of(option, value, _VISIBILITIES) in ("hidden", "internal")
            case Action.NAMESPACE:
                options.namespace = value
            case Action.API_CLASS:
                options.api_class = value
            case Action.API_HEADER:
                options.api_headers.append(value)
            case Action.REFERENCE:
                if extension(value) != ".dll":
                    raise usage_error(f"'-r' names a .NET assembly, not '{value}'; to combine objects, use -shared")
                options.references.append(value)
            case Action.FOR_LINKER:
                for word in value.split(","):
                    self._linker_word(word)

    def _standard(self, name: str) -> None:
        preprocessor = self.options.preprocessor
        preprocessor.gnu = name.startswith("gnu")
        year = name[len("gnu") :] if preprocessor.gnu else name[len("c") :] if name.startswith("c") else name
        if year not in option_table.STANDARDS or (year == name) != name.startswith("iso"):
            raise usage_error(f"unknown standard '{name}': anycc has c89, c99, c11, c17, c23 and their gnu forms")
        preprocessor.standard = option_table.STANDARDS[year]

    def _feature(self, word: str, spelled: str) -> None:
        wanted = not spelled.startswith("no-")
        name = spelled if wanted else spelled[len("no-") :]
        if name == "unsigned-char":
            self.switches["signed-char"] = not wanted
        elif name in option_table.SWITCHES:
            self.switches[name] = wanted
        elif not matches_any(name, option_table.IDLE_FEATURES):
            reasons = [reason for pattern, reason in option_table.REFUSED_FEATURES if matches(name, pattern)]
            if not reasons:
                raise _unknown(word)
            if wanted:
                raise _refused(word, reasons[0])

    def _linker_word(self, word: str) -> None:
        name = word.lstrip("-")
        equals = name.find("=")
        if self.linker_wants_value:
            self.linker_wants_value = False
        elif name == word or word.startswith("-l") or word.startswith("-L"):
            self.read([word])
        elif name in ("whole-archive", "no-whole-archive"):
            self.whole_archive = name == "whole-archive"
        elif name in ("version", "v"):
            self.options.questions.append("--version")
        elif (name if equals < 0 else name[:equals]) in option_table.IDLE_LINKER_VALUES:
            self.linker_wants_value = equals < 0
        elif not matches_any(name, option_table.IDLE_LINKER_FLAGS):
            raise usage_error(f"anycc's linker has no option '{word}'")


def _one_of(option: Option, value: str, choices: list[str]) -> str:
    if value not in choices:
        raise usage_error(f"'{option.spelling}' takes {', '.join(choices[:-1])} or {choices[-1]}, not '{value}'")
    return value


def _number(name: str, text: str) -> int:
    if not text or text.strip("0123456789") or len(text) > _LONGEST_NUMBER:
        raise usage_error(f"'{name}' takes a number, not '{text}'")
    return int(text)


def _refused(word: str, reason: str) -> DriverError:
    return usage_error(f"'{word}' is not supported: {reason}")


def _unknown(word: str) -> DriverError:
    spellings = [option.spelling for option in option_table.OPTIONS] + [f"-f{name}" for name in option_table.SWITCHES]
    return usage_error(f"unrecognized command-line option '{word}'{did_you_mean(word, spellings)}")
