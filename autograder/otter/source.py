"""What can be told about Python source without running it. Cells may hold magics, so these are patterns."""

import re

_CHECK = re.compile(r"""^[^#\n]*?\.check\(\s*(?:question\s*=\s*)?["']([^"'\n]{1,200})["']""", re.M)
_PLAIN_CHECK = re.compile(r"""^grader\.check\(["']([^"'\n]{1,200})["']\)[ \t;]*(?:#.*)?$""", re.M)
_ANY_CHECK = re.compile(r"\.check\b")
_START = r"(?:^|>>> )[ \t]{0,80}"
_FROM_IMPORT = re.compile(rf"{_START}from ([\w.]+) import \(?([\w, ]*)", re.M)
_IMPORT = re.compile(rf"{_START}import ([\w., ]+)", re.M)
# A test of the process itself would look at the judge's, and could pass whatever the student did.
_ABOUT_THE_PROCESS = re.compile(
    r"\b(mock|tracemalloc|settrace|setprofile|(?:may_)?shares?_memory|pyplot|plt(?=\.)|sys\.modules|sys\.stdin"
    r"|redirect_stderr|os\.path|os\.listdir|os\.environ|getsource|builtins)\b"
)


def about_the_process(test_source: str) -> str:
    """The word by which a test looks at the process that it runs in, if it does."""
    return found[1] if (found := _ABOUT_THE_PROCESS.search(test_source)) else ""


def checked_questions(source: str) -> list[str]:
    return _CHECK.findall(source) if ".check(" in source else []


def checks_are_predictable(sources: list[str]) -> bool:
    """Whether each question is checked at most once, so that its first check is also its last."""
    plain = [name for source in sources for name in _PLAIN_CHECK.findall(source)]
    return len(set(plain)) == sum(len(_ANY_CHECK.findall(source)) for source in sources)


def imported_modules(source: str) -> set[str]:
    """Includes `package.name` for `from package import name`, which may or may not be a module."""
    modules = {part.split()[0] for line in _IMPORT.findall(source) for part in line.split(",") if part.strip()}
    for package, names in _FROM_IMPORT.findall(source):
        modules.add(package)
        modules.update(f"{package}.{name.split()[0]}" for name in names.split(",") if name.strip().islower())
    return modules


def binds(source: str, names: list[str]) -> bool:
    either = "|".join(map(re.escape, names))
    return bool(
        names and re.search(rf"\b(?:def|class|as|import) +(?:{either})\b|\b(?:{either})\b[\w, ]{{0,200}}=[^=]", source)
    )
