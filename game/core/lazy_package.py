"""Defers the parts of a package that the launch does not need."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType, SimpleNamespace


def create_submodule_importer(package_name: str) -> Callable[[str], ModuleType]:
    """Return a module `__getattr__` (PEP 562) that imports the submodules listed in `__all__`."""

    def import_submodule(name: str) -> ModuleType:
        if name not in sys.modules[package_name].__all__:
            raise AttributeError(f"module {package_name!r} has no attribute {name!r}")
        return import_module(f"{package_name}.{name}")

    return import_submodule


def defer_package_init(name: str) -> None:
    """Register the package `name`, and run its `__init__.py` on the first missing attribute.

    Do nothing if `name` is already imported or is not installed.
    """
    if name in sys.modules or not (spec := find_spec(name)) or not (loader := spec.loader):
        return
    package = sys.modules[name] = module_from_spec(spec)

    def load_attribute(attribute: str) -> object:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = load_attribute


def skip_tcod_dll_check() -> None:
    """Keep `tcod.cffi` from importing cffi's C parser, which takes 20 ms and 2 MB.

    tcod parses one declaration on import, and uses it only on Windows, to check SDL's version.
    Its bindings are compiled and need only `_cffi_backend`. Review this when tcod is upgraded.
    """
    if sys.platform != "win32":
        placeholder = ModuleType("cffi")
        vars(placeholder)["FFI"] = lambda: SimpleNamespace(cdef=lambda declaration: None)
        sys.modules.setdefault("cffi", placeholder)


def skip_numpy_docstrings() -> None:
    """Keep numpy from attaching `help()` text to its C functions, which takes 10 ms.

    numpy uses no name from the two modules. If numpy renames them, this has no effect.
    """
    for name in ("numpy._core._add_newdocs", "numpy._core._add_newdocs_scalars"):
        sys.modules.setdefault(name, ModuleType(name))
