"""The system layer, in a temporary directory."""

from anycc.lib.std import system
from anycc.lib.std.system import OsError


def show_failure(path: str) -> None:
    try:
        system.read_file(path)
    except OsError as error:
        print(error.reason)
    try:
        system.write_file(f"{path}/no/such", b"")
    except OsError as error:
        print(error.path == f"{path}/no/such")


def files(root: str) -> None:
    name = f"{root}/a b/\xc3\xa9"
    system.make_directories(f"{root}/a b/c/")
    system.make_directories(f"{root}/a b")
    system.write_file(name, b"old")
    system.write_file(name, bytes([value & 0xFF for value in range(100_000)]))
    system.write_file(f"{root}/empty", b"")
    system.write_file("/dev/null", b"nothing")
    print(system.read_file(name)[-3:], len(system.read_text(name)), system.read_file(f"{root}/empty"))
    print(system.list_directory(root), system.list_directory(f"{root}/a b"))
    print(system.exists(name), system.exists(f"{name}x"), system.is_directory(name), system.is_directory(root))
    print(system.real_path(f"{root}/a b/c/..") == system.real_path(root) + "/a b")
    show_failure(f"{root}/missing")
    show_failure(f"{root}/a b")
    try:
        system.write_file(f"{root}/a b", b"a directory is in the way")
    except OsError:
        print(system.list_directory(root))


def processes(root: str) -> None:
    script = f"{root}/script"
    system.write_executable(script, b'#!/bin/sh\necho "$1 $GREETING"\nexit 3\n')
    system.set_environment("GREETING", "hello")
    status, output = system.capture([script, "a  $b"])
    print(status, output, system.environment("GREETING") == "hello", system.environment("NO_SUCH_NAME") is None)
    print(system.run(["sh", "-c", "echo child"]), system.find_program("no-such-program") is None)
    results = system.parallel_map(300, lambda index: f"{index},".encode() * index, 3)
    print([len(result) for result in results][::37], results[2])


def main() -> None:
    root = system.make_temporary_directory()
    files(root)
    processes(root)
    system.remove_tree(root)
    print(system.exists(root), system.core_count() > 0, system.clock_nanoseconds() > 10**18, system.host_triple())
    system.write_stdout(system.read_stdin())
    print(system.read_text("/proc/self/status").count("\nPid:"))  # It claims to be empty.
    print(system.arguments()[1:])


if __name__ == "__main__":
    main()
