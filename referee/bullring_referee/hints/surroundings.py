"""Hints for code that expects to be run as on its author's PC: as a script, and free to write."""

import re

from bullring_referee.hints.failure import Failure

_UNDER_THE_GUARD = r"""^if __name__ == ["']__main__["']:.*+\n(?:[ \t#].*+\n|\n){0,200}?[ \t]++"""
_GUARD_IS_FALSE = (
    'stands under `if __name__ == "__main__"`, which never runs, since a bot is imported.'
)


def _read_only_folder(failure: Failure) -> str | None:
    if failure.says(r"(?i)read-only file system|readonly database|unable to open database file"):
        return (
            "On a site, the bot's own folder is read-only. Print what you want to read later, "
            "since that goes to your log, or write under /tmp, which lasts for one match."
        )
    return None


def _text_from_windows(failure: Failure) -> str | None:
    if failure.says(r"SyntaxError: .*('utf-8' codec|Non-UTF-8)"):
        return "That source file is in another encoding. Save it as UTF-8."
    if found := re.search(r"(\S{1,240}\.java):\d+: error: unmappable character", failure.log):
        return (
            f"{found[1]} is not in UTF-8, but probably in a Windows code page. Save it as UTF-8, "
            "or name its encoding in the build, as in javac -encoding cp1252."
        )
    if failure.says("UnicodeDecodeError: 'utf-8' codec"):
        return (
            "On a site, text is read as UTF-8, and not in a Windows code page. Save that file as "
            'UTF-8, or name its encoding, as in open(path, encoding="cp1252").'
        )
    if failure.says(r"\\ufeff|\ufeff"):
        return (
            "That file begins with a byte order mark. Save it without one, or in Python open it "
            'with encoding="utf-8-sig".'
        )
    if failure.says("cannot instantiate '(?:pathlib.)?WindowsPath'"):
        return "That pickle holds a path object from Windows. Save the path as a str."
    return None


def _class_of_a_pickle(failure: Failure) -> str | None:
    sign = r"Can't get attribute '(\w+)' on <module '[\w.]*main|'__main__' has no attribute '(\w+)'"
    if not (found := failure.says(sign)):
        return None
    name = found[1] or found[2]
    script = failure.script_with(rf"^(?:class|def) {name}\b")
    where = f"It is in {script}." if script else "None of the bot's files has it."
    return (
        f"A pickle holds only the name of {name}, from the script that saved it. Define or import "
        f"{name} in the bot before the pickle is loaded. {where}"
    )


def _under_the_main_guard(failure: Failure) -> str | None:
    if failure.says("has no class") and failure.script_with(rf"{_UNDER_THE_GUARD}class \w+\("):
        return f"The bot's class {_GUARD_IS_FALSE} Move it out."
    found = failure.says(r"NameError: name '(\w+)' is not defined")
    if found and failure.script_with(rf"{_UNDER_THE_GUARD}.{{0,80}}?\b{found[1]}\b"):
        return f"What sets {found[1]} {_GUARD_IS_FALSE} Move it out, or into the bot's load()."
    return None


def _child_processes(failure: Failure) -> str | None:
    if re.search("finished its bootstrapping phase|daemonic processes are not", failure.log):
        return (
            "Each spawned process imports the bot's file again, so processes cannot be started at "
            "its top level. Start them in the bot's load()."
        )
    if "No module named '_bullring_bot'" in failure.log:
        return (
            "That pool's processes cannot import the bot's main file. Move what they run into a "
            "module of its own."
        )
    starts_processes = r"^(?:import|from) .{0,80}(?:multiprocessing|subprocess|ProcessPool|joblib)"
    if failure.says("used more CPU time") and failure.script_with(starts_processes):
        return (
            "All of a bot's processes spend the same CPU time, so four workers that each run for "
            "time_left() use four times too much. Divide it between them."
        )
    return None


def _import_in_a_script(failure: Failure) -> str | None:
    if failure.says("Cannot use import statement outside a module"):
        return (
            'Node took the file for CommonJS. Put "type": "module" in a package.json beside it, '
            "or end its name in .mjs."
        )
    return None


ADVISERS = (
    _import_in_a_script,
    _read_only_folder,
    _text_from_windows,
    _class_of_a_pickle,
    _under_the_main_guard,
    _child_processes,
)
