#!/bin/sh
# What `make demo` shows. It expects anycc, dotnet and the project's Python on PATH.
set -eu
cd "$(dirname "$0")/.."
mkdir -p build/demo

show() {
    printf '\n$ %s\n' "$1"
    eval "$1"
}

show 'anycc --version'
show 'anycc run examples/hello.c -- .NET'
show 'anycc examples/mandelbrot.c -o build/demo/mandelbrot.dll'
show 'dotnet build/demo/mandelbrot.dll'
show 'anycc run examples/primes.py'

printf '\nNow real code: Lua 5.4, unmodified, from its Debian source package.\n'
lua=$(python -c 'from tests.harness.debian import upstream_source; print(upstream_source("lua5.4"))')
ln -sfn "$lua/src" build/demo/lua
show 'anycc $(ls build/demo/lua/*.c | grep -v luac.c) -o build/demo/lua.dll --timings'
show 'dotnet build/demo/lua.dll -e "print(_VERSION, (\"on .NET\"):upper(), pcall(error, \"caught\"))"'
