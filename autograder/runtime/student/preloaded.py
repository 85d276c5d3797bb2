"""Keeps preloaded libraries out of sight until the notebook imports them.

What is preloaded depends on the class, and a score must not. So the warm parent records which module imports which,
and then takes them all out of `sys.modules`. An import puts back just those that it would have loaded.
"""

import builtins
import contextlib
import copy
import importlib
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


class Recorder:
    def __init__(self) -> None:
        self._already_there = set(sys.modules)
        self._imports: defaultdict[str, set[str]] = defaultdict(set)
        self._importing = [""]
        self._loaded: set[str] = set()
        # A confined server adds to what the warm parent has hidden, since either's modules may import the other's.
        self._finder = next((each for each in sys.meta_path if isinstance(each, _Finder)), _Finder())

    @contextlib.contextmanager
    def recording(self, library: str = "") -> Iterator[None]:
        """With a `library`, the parts of itself that it imports on first use will come with it."""
        machinery: Any = vars(importlib)["_bootstrap"]
        load, execute, statement = machinery._find_and_load, machinery._load_unlocked, builtins.__import__

        def recorded_load(name: str, import_: Any) -> Any:
            self._note(name)
            self._importing.append(name)
            try:
                return load(name, import_)
            finally:
                self._importing.pop()

        def recorded_execute(spec: ModuleSpec) -> Any:
            self._loaded.add(spec.name)
            return execute(spec)

        def recorded_check(spec: ModuleSpec) -> bool:
            """Of a module that it already has, Python asks only whether it is still loading. Cython does the same."""
            self._note(spec.name)
            return vars(spec).get("_initializing", False)

        def recorded_statement(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            """In `from package import module`, it does not even ask that."""
            package = statement(name, globals, locals, fromlist, level)
            self._note(*(f"{getattr(package, '__name__', name)}.{part}" for part in fromlist or ()))
            return package

        check = property(recorded_check, lambda spec, value: vars(spec).update(_initializing=value))
        machinery._find_and_load, vars(builtins)["__import__"] = recorded_load, recorded_statement
        machinery._load_unlocked = recorded_execute
        ModuleSpec._initializing = check  # type: ignore[attr-defined]
        try:
            yield
        finally:
            machinery._find_and_load, vars(builtins)["__import__"] = load, statement
            machinery._load_unlocked = execute
            del ModuleSpec._initializing  # type: ignore[attr-defined]
            used = self._imports.pop("", set())
            self._imports[library].update(name for name in used if _top(name) == _top(library))

    def _note(self, *names: str) -> None:
        self._imports[self._importing[-1]].update(names)

    def hide(self) -> None:
        self._loaded.update(self._finder.imports)
        for name, names in self._finder.imports.items():
            self._imports[name] |= names
        imported = set().union(*self._imports.values(), self._imports)
        new = sys.modules.keys() - self._already_there
        hidden = {name: sys.modules[name] for name in new if name in imported or _parent(name) in new}
        for name in hidden:
            self._imports[name].add(_parent(name))
            if name not in self._loaded:  # its package put it in sys.modules by hand
                self._imports[_parent(name)].add(name)
        self._imports.pop("", None)
        imports = {name: names & self._imports.keys() for name, names in self._imports.items()}
        self._finder.hide(hidden, imports)


class _Finder:
    def __init__(self) -> None:
        self.imports: dict[str, set[str]] = {}
        self._hidden: dict[str, ModuleType] = {}
        self._effects: dict[str, Callable[[], None]] = {}
        self._attributes: dict[str, tuple[dict[str, Any], str]] = {}

    def hide(self, modules: dict[str, ModuleType], imports: dict[str, set[str]]) -> None:
        self.imports, self._unfollowed = imports, imports.copy()
        self._hidden |= modules
        self._effects |= {name: defer(modules[name]) for name, defer in _SIDE_EFFECTS.items() if name in modules}
        for name, module in modules.items():
            parent, _, attribute = name.rpartition(".")
            package = getattr(sys.modules.get(parent), "__dict__", {})
            if package.get(attribute) is module and name not in imports.get(parent, ()):
                self._attributes[name] = package, attribute
                del package[attribute]
        for name in modules:
            del sys.modules[name]
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: Any = None) -> ModuleSpec | None:
        if name not in self._hidden or _parent(name) in self._hidden:
            return None
        original = getattr(self._hidden[name], "__spec__", None)
        if path is None and original and (found := PathFinder.find_spec(name)) and found.origin != original.origin:
            return None  # the submission has a module of this name
        spec = copy.copy(original) or ModuleSpec(name, None)
        spec.loader = _Loader(self._hidden[name], original, lambda: self._reveal(name))
        return spec

    def _reveal(self, wanted: str) -> None:
        waiting = [wanted]
        while waiting:
            waiting += self._unfollowed.pop(name := waiting.pop(), ())
            if name in self._hidden:
                module = sys.modules.setdefault(name, self._hidden.pop(name))
                if name in self._attributes:
                    package, attribute = self._attributes[name]
                    package[attribute] = module
                if name in self._effects:
                    self._effects[name]()


class _Loader:
    def __init__(self, module: ModuleType, spec: ModuleSpec | None, reveal: Callable[[], None]) -> None:
        self._module, self._spec, self._reveal = module, spec, reveal

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._module

    def exec_module(self, module: ModuleType) -> None:
        module.__spec__ = self._spec
        self._reveal()

    def __getattr__(self, name: str) -> Any:
        return getattr(getattr(self._spec, "loader", None), name)


def _parent(name: str) -> str:
    return name.rpartition(".")[0]


def _top(name: str) -> str:
    return name.partition(".")[0]


def _read_own_settings(matplotlib: ModuleType) -> Callable[[], None]:
    def read() -> None:
        if os.path.isfile("matplotlibrc"):
            matplotlib.rc_file("matplotlibrc", use_default_template=False)

    return read


def _unregister_colour_maps(seaborn_maps: ModuleType) -> Callable[[], None]:
    registry = sys.modules["matplotlib"].colormaps
    added = {name: registry[name] for name in registry if name in vars(seaborn_maps)}
    for name in added:
        registry.unregister(name)

    def register() -> None:
        for name in added.keys() - set(registry):
            registry.register(added[name], name=name)

    return register


# What importing these does besides defining them. Each undoes it, and returns a function that does it again.
_SIDE_EFFECTS = {"matplotlib": _read_own_settings, "seaborn.cm": _unregister_colour_maps}
