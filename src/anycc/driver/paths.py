"""The parts of a path."""


def file_name(path: str) -> str:
    return path[path.rfind("/") + 1 :]


def folder_of(path: str) -> str:
    slash = path.rfind("/")
    return "." if slash < 0 else path[: max(slash, 1)]


def extension(path: str) -> str:
    """With its dot; "" if there is none."""
    name = file_name(path)
    dot = name.rfind(".")
    return name[dot:] if dot > 0 else ""


def without_extension(path: str) -> str:
    return path[: len(path) - len(extension(path))]


def stem(path: str) -> str:
    return without_extension(file_name(path))


def beside(path: str, name: str) -> str:
    """`name` as seen from the folder that holds `path`."""
    return name if name.startswith("/") else path[: path.rfind("/") + 1] + name
