"""Run a precompiled wasm module, as `wasmtime run` would: `run_wasm.py MODULE ARGUMENT...`."""

import sys

import wasmtime

LONGJMP_TAG = '(module (tag (export "__c_longjmp") (param i32)))'


def make_engine():
    config = wasmtime.Config()
    config.wasm_exceptions = True  # For longjmp.
    return wasmtime.Engine(config)


def main(module_path, *arguments):
    engine = make_engine()
    wasi = wasmtime.WasiConfig()
    wasi.argv = ["program", *arguments]
    wasi.inherit_stdin()
    wasi.inherit_stdout()
    wasi.inherit_stderr()
    wasi.preopen_dir("/", "/")
    store = wasmtime.Store(engine)
    store.set_wasi(wasi)
    linker = wasmtime.Linker(engine)
    linker.define_wasi()
    linker.define_module(store, "env", wasmtime.Module(engine, LONGJMP_TAG))
    module = wasmtime.Module.deserialize_file(engine, module_path)
    linker.define_unknown_imports_as_traps(module)
    try:
        linker.instantiate(store, module).exports(store)["_start"](store)
    except wasmtime.ExitTrap as ending:
        sys.exit(ending.code)


if __name__ == "__main__":
    main(*sys.argv[1:])
