"""An assembly wrapped in a shell script, which runs as `./prog` wherever it is copied.

`dotnet` loads only a file named *.dll with a runtimeconfig.json beside it, so the script unpacks the two
into the user's cache on its first run. Programs unpacked more than a week ago go, to be unpacked anew if need be.
"""

from typing import Final

from anycc.driver.installation import DOTNET_IN_PREFIX, FETCHED_DOTNET

UNPACKED_NAME: Final = "program"  # The script below spells it too.

_SCRIPT: Final = """#!/bin/sh
# A .NET program built by anycc. Its runtime configuration and its assembly follow this script.
cache=${ANYCC_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/anycc}
if [ -z "$ANYCC_CACHE_DIR$XDG_CACHE_HOME" ] && [ ! -w "$HOME" ]; then
    # A service has no home. Code is loaded from this folder, so it must be the user's own.
    cache=${TMPDIR:-/tmp}/anycc-user-$(command -p id -u)
    command -p mkdir -m 700 "$cache" 2>/dev/null
    [ -O "$cache" ] && [ ! -L "$cache" ] || { echo "$0: $cache is not yours; set ANYCC_CACHE_DIR" >&2; exit 126; }
fi
here=$cache/programs/anycc-@KEY@
if [ ! -f "$here/program.dll" ]; then
    ( PATH=$PATH:/usr/bin:/bin
      mkdir -p "$cache/programs" &&
      find "$cache/programs" -maxdepth 1 -name 'anycc-*' -mtime +7 -exec rm -rf {} + 2>/dev/null
      mkdir -p "$here" &&
      tail -n +@CONFIG_LINE@ <"$0" | head -n @CONFIG_LINES@ >"$here/$$" &&
      mv -f "$here/$$" "$here/program.runtimeconfig.json" &&
      tail -n +@ASSEMBLY_LINE@ <"$0" >"$here/$$" &&
      mv -f "$here/$$" "$here/program.dll"
    ) || { echo "$0: cannot unpack into $cache; set ANYCC_CACHE_DIR to a writable folder" >&2; exit 126; }
fi
for dotnet in "${DOTNET_ROOT:+$DOTNET_ROOT/dotnet}" dotnet "$cache/@FETCHED@"; do
    command -v "$dotnet" >/dev/null && exec "$dotnet" "$here/program.dll" "$0" "$@"
done
echo "$0: no .NET in DOTNET_ROOT or on PATH; install one, or let 'anycc run' fetch it" >&2
exit 127
"""


def wrap_assembly(assembly: bytes, runtime_config: str, key: str) -> bytes:
    """`key` is a digest of the other two."""
    script_lines = _SCRIPT.count("\n")
    config_lines = runtime_config.count("\n")
    blanks = [
        ("@KEY@", key),
        ("@CONFIG_LINE@", str(script_lines + 1)),
        ("@CONFIG_LINES@", str(config_lines)),
        ("@ASSEMBLY_LINE@", str(script_lines + config_lines + 1)),
        ("@FETCHED@", f"{FETCHED_DOTNET}/{DOTNET_IN_PREFIX}"),
    ]
    script = _SCRIPT
    for blank, text in blanks:
        script = script.replace(blank, text)
    return (script + runtime_config).encode("latin-1") + assembly
