"""Files that have no bot at their top: which of them are the bot, and how it is started."""

import pytest

from bullring_referee.bundles import BundleError, read_upload
from bullring_referee.bundles.java_source import java_names
from bullring_referee.kits import KITS
from tests.support.archives import BOT, zipped

REPORT = {"report.pdf": b"%PDF", "README.md": b"Run mine/bot.py"}
JAVASCRIPT = b'const { Bot, serve } = require("bullring");\nserve(class extends Bot {});\n'
JAVA = b"import bullring.*;\npublic class Clever { public static void main(String[] a) {} }\n"
CPP = b"#include <bullring.h>\nint main() {}\n"


def read(files):
    bundle = read_upload("a.zip", zipped(files))
    # `submit` reads a bot, and the site then reads what it sent.
    assert read_upload("bot.zip", bundle.to_zip()) == bundle
    return bundle


def under(folder, files):
    return {f"{folder}/{path}": content for path, content in files.items()}


@pytest.mark.parametrize(
    "bot",
    [
        {"clever.py": BOT},
        {"bot.py": BOT + b"# see my report\nopen('data/w.txt')", "data/w.txt": b"1"},
        {"bot.toml": b'run = "node x.js"', "x.js": b"require('../report.pdf')"},
        {"clever.js": JAVASCRIPT, "node_modules/x/index.js": b"serve()"},
        {"Clever.java": JAVA, "Helper.java": b"class Helper {}"},
    ],
    ids=lambda bot: next(iter(bot)),
)
def test_a_bot_beside_a_report_is_the_same_version_as_by_itself(bot):
    others = REPORT | {"data/plot.png": b"", "tests/test_it.py": BOT}
    assert read(under("hand in/mine", bot) | others).digest == read(bot).digest


@pytest.mark.parametrize(
    "code", [b"open('data/w.txt')", b"from common import x", b"import src.helper"]
)
def test_a_bot_that_uses_what_lies_outside_its_folder_keeps_all_the_files(code):
    files = {"src/a.py": b"# no line end", "src/bot.py": code + b"\n" + BOT}
    files |= {"data/w.txt": b"", "lib/common.py": b""}
    bundle = read(files)
    assert bundle.files == files
    assert bundle.manifest.entry == "./src/bot.py"


@pytest.mark.parametrize(
    ("script", "entry"),
    [
        (b"from setuptools import setup", "./src/mine/bot.py"),
        (b"from src.mine.bot import *", "./setup.py"),
        (b"x = 1; from src.mine.bot import *", "./setup.py"),
        (b"exec(open('src/mine/bot.py').read())", "./setup.py"),
    ],
)
def test_files_with_a_script_at_their_top_stay_as_they_are(script, entry):
    files = {"setup.py": script, "src/mine/bot.py": BOT} | REPORT
    bundle = read(files)
    assert bundle.files == files
    assert bundle.manifest.entry == entry


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"old/bot.py": BOT, "new/x/clever.py": BOT}, r"bots in it \(new/x/clever.py, old/bot.py"),
        ({"a.cpp": CPP, "b.cpp": CPP}, r"several bots in it \(a.cpp, b.cpp"),
        ({"a.py": b"", "b.py": b"", "plot.js": b""}, "no bot.py at the top"),
        ({"mine/bot.toml": b"depth = 3", "mine/bot.py": BOT} | REPORT, "no setting `depth`"),
        ({"bot.toml": b'entry = "mine:Mine"', "Mine.py": BOT}, "case matters.* is Mine.py"),
    ],
)
def test_what_cannot_be_chosen_or_started_is_refused_with_the_reason(files, told):
    with pytest.raises(BundleError, match=told):
        read(files)


@pytest.mark.parametrize("kit", KITS.values(), ids=KITS)
def test_a_lone_file_of_each_kit_is_one_version_under_any_name(kit):
    bundle = read_upload(f"Мій бот (2){kit.suffixes[0].upper()}", b"text\r\n")
    assert bundle.files[kit.main_file] == b"text\n"
    assert bundle.manifest.runtime == kit.name
    assert read({f"folder/other{kit.suffixes[0]}": b"text\n"}) == bundle


def test_a_project_with_no_bot_toml_gets_commands_for_all_its_sources():
    files = {"src/main/java/x/Clever.java": b"package x;\n" + JAVA, "src/y y/Util.java": b""}
    manifest = read(files | {"pom.xml": b""}).manifest
    assert manifest.build == "javac -encoding UTF-8 -d . src/main/java/x/*.java 'src/y y'/*.java"
    assert manifest.run == "java x.Clever"


@pytest.mark.parametrize(
    ("files", "sources"),
    [
        ({"bot.cpp": CPP, "train.cpp": b"int main() {}", "lib/u.cpp": b""}, "bot.cpp lib/u.cpp"),
        ({"go.mod": b"", "main.go": b"func main() {}", "util/u.go": b""}, "*.go"),
    ],
)
def test_other_programs_and_packages_are_not_named_in_the_build(files, sources):
    assert read(files).manifest.build.removesuffix(" -lbullring").endswith(f"-o bot {sources}")


def test_code_that_uses_no_kit_is_taken_to_read_lines():
    assert read_upload("a.cpp", CPP).manifest.protocol == "grpc"
    manifest = read_upload("a.cpp", b"// for bullring\nint main() {}").manifest
    assert manifest.protocol == "codingame"
    assert "bullring" not in manifest.build


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("class A {} class Player { static void main(String[] a) {} }", ("Player", "Player")),
        ("/* class X { */ package a.b; public final class Größe { class In {} char c = '}';"
         ' String s = "void main(\\"}"; } // {\nclass Go { void main() {} }', ("Größe", "a.b.Go")),
        ("@Of(Other.class) public class A {}", ("A", "")),
    ],
)  # fmt: skip
def test_the_names_in_a_java_file(source, names):
    assert java_names(source.encode()) == names
