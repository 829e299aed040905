"""The kits' bots, moved and renamed as people do it, in the sandbox."""

import re

import pytest

from bullring.engine import Rules
from bullring_referee.bundles import read_upload
from bullring_referee.hints import HINT
from bullring_referee.kits import KITS
from bullring_referee.runtimes.sources import source
from tests.support.archives import zipped
from tests.support.bots import faults


def only(*languages):
    return pytest.mark.parametrize("language", languages, indirect=True)


def starter(language):
    """The starter's strategy and its bot.toml."""
    kit = KITS[language]
    return [(source(kit.starter) / name).read_text() for name in (kit.main_file, "bot.toml")]


def play(kits, name, content):
    bundle = read_upload(name, zipped(content) if isinstance(content, dict) else content)
    return kits.play(bundle, tables=1, rules=Rules(players=2, rounds=1))


def assert_plays(kits, name, content):
    outcome = play(kits, name, content)
    assert faults(outcome) == [[]], outcome.seats[0].log


def problem(kits, files):
    return play(kits, "a.zip", files).seats[0].problem


def with_the_hint_followed(files, problem):
    key, line = re.search(rf"{HINT}.* write ((\w+) = .*)", problem).group(2, 1)
    return files | {"bot.toml": re.sub(rf"(?m)^{key} = .*", lambda _: line, files["bot.toml"])}


@only("javascript", "c", "rust")
def test_a_starters_strategy_plays_as_a_lone_file(kits, language):
    assert_plays(kits, f"my bot{KITS[language].suffixes[0]}", starter(language)[0].encode())


@only("java")
def test_a_lone_java_file_plays_with_any_package_and_class(kits, language):
    code = "package de.uni; // größte\n" + starter("java")[0].replace("MyBot", "Clever")
    assert_plays(kits, "Clever (1).java", code.replace("hand =", "größe = null, hand =").encode())


@only("java")
@pytest.mark.parametrize("line", ["// größte", "class Größe {}"])
def test_java_in_a_windows_code_page_is_told_to_use_utf_8(kits, language, line):
    code = f"{starter('java')[0]}\n{line}".encode("cp1252")
    assert "MyBot.java is not in UTF-8" in play(kits, "MyBot.java", code).seats[0].problem


@only("java")
def test_a_java_bot_in_a_package_under_src_is_told_each_line_to_write(kits, language):
    code, manifest = starter("java")
    files = {"bot.toml": manifest, "src/mine/MyBot.java": f"package mine;\n{code}"}
    files = with_the_hint_followed(files, problem(kits, files))
    assert "src/mine/*.java" in files["bot.toml"]
    assert problem(kits, files).endswith('write run = "java mine.MyBot"')


@only("cpp")
def test_a_missing_symbol_is_quoted_and_the_build_is_told_of_its_source(kits, language):
    files = {
        "bot.toml": starter("cpp")[1],
        "bot.cpp": "int last(int);\nint main() { return last(1); }",
        "lib/u.cpp": "int last(int card) { return card; }",
    }
    told = problem(kits, files)
    assert "undefined reference to `last(int)'" in told
    assert "exited with code 1" in problem(kits, with_the_hint_followed(files, told))


@only("javascript")
def test_es_modules_import_the_kit(kits, language):
    code, manifest = starter("javascript")
    code = re.sub(r"const (.*) = require\((.*)\)", r"import \1 from \2", code)
    assert_plays(kits, "a.js", code.encode())
    files = {"bot.toml": manifest, "package.json": '{"type": "module"}', "lib/mine.js": code}
    assert_plays(kits, "a.zip", files | {"bot.js": 'import "./lib/mine.js";'})
    assert "whole name" in problem(kits, files | {"bot.js": 'import "./lib/mine";'})
    as_commonjs = {"bot.js": code, "package.json": '{"type": "commonjs"}'}
    assert 'Put "type": "module"' in problem(kits, files | as_commonjs)
    assert 'write run = "node lib/mine.js"' in problem(kits, files)


@pytest.mark.parametrize(
    ("language", "code", "told"),
    [
        ("javascript", 'require("./Lib/util")', "case matters on Linux"),
        ("javascript", r'require("fs").readFileSync("lib\\util.js")', "in its place: lib/util.js"),
        ("javascript", 'require("fs").writeFileSync("a.log", "")', "write under /tmp"),
        ("cpp", '#include "Lib/Util.h"', "the file is lib/util.h"),
        ("cpp", '#include "util.h"', "Add -Ilib"),
        ("cpp", "#include <windows.h>", "Only Windows has windows.h"),
    ],
    indirect=["language"],
)
def test_other_languages_get_the_hints_too(kits, language, code, told):
    files = {"bot.toml": starter(language)[1], "lib/util.js": "", "lib/util.h": ""}
    assert told in problem(kits, files | {KITS[language].main_file: code})
