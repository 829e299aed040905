import gzip
import io
import random
import tarfile
import zipfile
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bullring_referee.bundles import Bundle, BundleError, read_path, read_upload, source_text
from tests.fuzz.bundles import plainly_cleaned
from tests.support.archives import (
    BOT,
    overlapping_zip,
    sparse_entry,
    tar_attributes,
    tar_entry,
    tarred,
    zipped,
)

FILES = {"bot.py": BOT, "bot/util.py": b"x = 1\n", "дані/weights.bin": b"\r\n\0\1"}


def renamed(change):
    return {change(path): content for path, content in FILES.items()}


def with_names_in(encoding):
    """A zip that does not mark its names as UTF-8."""
    raw = "дані".replace("і", "i" if encoding == "cp866" else "і").encode(encoding)
    return zipped(renamed(lambda path: path.replace("дані", "Q" * len(raw)))).replace(
        b"Q" * len(raw), raw
    )


def zip_with_a_link():
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    return zipped({"bot.py": BOT, link: b"elsewhere"})


def tar_of(files):
    return b"".join(tar_entry(name, content) for name, content in files.items())


SAME_BOT = {
    "zip": zipped(FILES),
    "tar.gz": tarred(renamed(lambda path: f"./{path}")),
    "wrapper and macOS litter": zipped(
        renamed(lambda path: f"My Bot/{path}")
        | {"__MACOSX/My Bot/._bot.py": b"x", "My Bot/.DS_Store": b"x", "My Bot/empty/": b""}
    ),
    "two wrappers": zipped(renamed(lambda path: f"a/b/{path}")),
    "backslashes": zipped(renamed(lambda path: f"top/{path}".replace("/", "\\"))),
    "BOM and CRLF": zipped(FILES | {"bot.py": b"\xef\xbb\xbf" + BOT.replace(b"\n", b"\r\n")}),
    "UTF-16": zipped(FILES | {"bot.py": BOT.decode().encode("utf-16")}),
    "caches and git": zipped(FILES | {".git/HEAD": b"x", "bot/__pycache__/util.pyc": b"x"}),
    "a virtual environment": zipped(FILES | {"env/pyvenv.cfg": b"", "env/lib/six.py": b""}),
    "one in a tar": tarred(FILES | {"env/pyvenv.cfg": b"", "env/lib/six.py": b""}),
    "the runtime's own gRPC": zipped(FILES | {"node_modules/@grpc/grpc-js/index.js": b""}),
    "unmarked UTF-8 names": with_names_in("utf-8"),
    "git archive": tar_attributes({"comment": "0" * 40}, tarfile.XGLTYPE) + tar_of(FILES),
    "macOS attributes": tar_attributes({"SCHILY.xattr.com.apple.x": "=\n1 \0" * 900})
    + tar_of(FILES),
    "a sparse file": tar_of({path: FILES[path] for path in ("bot.py", "bot/util.py")})
    + sparse_entry("дані/weights.bin", 4, [(0, 2), (3, 1)], b"\r\n\1"),
    "a padded gzip": tarred(FILES) + bytes(10240),
}


@pytest.mark.parametrize("packing", SAME_BOT)
def test_the_same_bot_is_the_same_files_however_it_was_packed(packing):
    assert read_upload("upload", SAME_BOT[packing]).files == FILES


def test_names_from_a_cyrillic_windows_are_read():
    assert "данi/weights.bin" in read_upload("a.zip", with_names_in("cp866")).files


def test_a_folder_gives_the_same_files_without_its_virtual_environment(tmp_path):
    Bundle(FILES | {"env/pyvenv.cfg": b"", "env/lib/big.py": b""}).extract(tmp_path)
    assert read_path(tmp_path).files == FILES


def test_a_folder_leaves_out_what_its_gitignore_files_name(tmp_path):
    kept = {
        ".gitignore": b"\xef\xbb\xbf*.log\r\n/top\r\nruns/\r\nnot a pattern\\\r\n!runs/best\r\n",
        "bot.py": BOT,
        "data/.gitignore": b"!wanted.log\n*.tmp\n",
        "data/wanted.log": b"",
        "data/top": b"",
        "data/runs": b"",
        "own.tmp": b"",
        "node_modules/left-pad/index.js": b"",
    }
    left_out = ["a.log", "top", "runs/best", "data/b.log", "data/deep/c.tmp", "env/conda-meta/x"]
    left_out += ["node_modules/@grpc/grpc-js/index.js", "node_modules/.package-lock.json"]
    Bundle(kept | dict.fromkeys(left_out, b"")).extract(tmp_path / "bot")
    (tmp_path / "bot/link.log").symlink_to("a.log")
    (tmp_path / ".gitignore").write_text("*")
    assert read_path(tmp_path / "bot").files.keys() == kept.keys()


def test_a_gitignore_that_hides_the_bot_is_pointed_out(tmp_path):
    Bundle(FILES | {".gitignore": b"*"}).extract(tmp_path)
    with pytest.raises(BundleError, match=r"\.gitignore leaves out bot\.py"):
        read_path(tmp_path)


def test_a_gitignore_line_that_could_take_for_ever_is_pointed_out(tmp_path):
    files = {"bot.py": BOT, "a" * 200: b"", ".gitignore": b"******* logs *******\n*.*.*~\n"}
    Bundle(files).extract(tmp_path)
    assert read_path(tmp_path).files == files
    (tmp_path / ".gitignore").write_text("*a" * 20 + "b")
    with pytest.raises(BundleError, match="too many wildcards"):
        read_path(tmp_path)


@settings(max_examples=150)
@given(
    st.text("\r\n\0aé😀", max_size=12) | st.text("\r\na", max_size=12),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from([b"", b"", b"\xff"]),
    st.integers(1, 9),
)
def test_source_is_cleaned_by_the_released_rule_wherever_it_is_cut(text, encoding, end, piece):
    content = text.encode(encoding) + end
    with mock.patch.object(source_text, "PIECE_BYTES", piece):
        assert source_text.clean_source(content) == plainly_cleaned(content)


def test_a_million_bare_carriage_returns_stay_and_those_before_a_newline_go():
    returns = b"\r" * 10**6
    bundle = read_upload("a.zip", zipped({"bot.py": returns + b"a" + returns + b"\n" + returns}))
    assert bundle.files == {"bot.py": returns + b"a\n" + returns}


def test_the_one_script_that_defines_a_bot_is_found():
    others = {"a.py": b"class A(" * 10**5 + b"\nBot", "b.py": b"class B(MyBot, Bots): pass"}
    assert (
        read_upload("a.zip", zipped(others | {"mine.py": b"#\n" * 65_520 + BOT})).manifest.entry
        == "./mine.py"
    )


def test_what_would_hardly_shrink_is_stored_as_it_is_unless_the_zip_must_be_tight():
    noise = random.Random(0).randbytes(10**5)
    bundle = Bundle({"mostly_zeros": noise + bytes(10**6), "weights": noise})

    def methods(data):
        return [entry.compress_type for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()]

    assert methods(bundle.to_zip()) == [zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED]
    assert methods(bundle.to_zip(tight=True)) == [zipfile.ZIP_DEFLATED] * 2
    assert Bundle.from_zip(bundle.to_zip()) == bundle


def test_one_python_file_is_the_same_bot_under_any_name():
    assert read_upload("Мій бот (2).PY", BOT).files == {"bot.py": BOT}
    assert read_upload("a.zip", zipped({"random.py": BOT})).files == {"bot.py": BOT}


def test_the_digest_is_fixed_and_survives_storage():
    bundle = Bundle(FILES)
    assert bundle.digest == "098a0bea5429e426cb0906b8f16520de63e32710728fab6da20866c885e7a9b4"
    assert Bundle.from_zip(bundle.to_zip()).files == FILES
    assert read_upload("download.zip", bundle.to_zip()).digest == bundle.digest
    assert Bundle(renamed(str.upper)).digest != bundle.digest


def test_the_size_limit_is_exact():
    assert read_upload("bot.py", BOT, max_bytes=len(BOT))
    with pytest.raises(BundleError, match=f"limit of .*{len(BOT) - 1} bytes"):
        read_upload("bot.py", BOT, max_bytes=len(BOT) - 1)


REFUSED = {
    "bot.py is empty": ("bot.py", b""),
    "named like an archive, but is not one": ("bot.zip", BOT),
    "not a .py file": ("bot.rar", b"Rar!"),
    "damaged or cut off": ("a.zip", zipped(FILES)[:-30]),
    "no files in it": ("a.zip", zipped({})),
    "'../bot.py' lies outside": ("a.zip", zipped({"../bot.py": BOT})),
    "'/bot.py' lies outside": ("a.tgz", tarred({"/bot.py": BOT})),
    "'C:/bot.py' lies outside": ("a.zip", zipped({"C:\\bot.py": BOT})),
    "'link' is a link": ("a.zip", zip_with_a_link()),
    "'bot.py' is a link": ("a.tgz", tarred({"bot.py": b""}, type=tarfile.SYMTYPE, linkname="x")),
    "both a file and a folder": ("a.zip", zipped({"a": b"", "a/bot.py": BOT})),
    "holds 'bot.py' twice": ("a.zip", zipped({"bot.py": BOT, "./bot.py": BOT})),
    "not a usable file name": ("a.zip", zipped({"bot\n.py": BOT})),
    "limit of 240 bytes": ("a.zip", zipped({"x" * 300: b""})),
    "limit of 2000 files": ("a.zip", zipped({f"{n}": b"" for n in range(2001)})),
    "Unpacked, the bot is over the limit of 4 MB": ("a.zip", zipped({"x": bytes(5 * 2**20)})),
    "over the limit of 4 MB": ("a.tgz", tarred({"x": bytes(5 * 2**20)})),
    "unusual compression": ("a.zip", zipped(FILES, zipfile.ZIP_BZIP2)),
    "Rename it to exactly bot.toml": ("a.zip", zipped({"bot.py": BOT, "bot.toml.txt": b""})),
    "does not say what to run": ("a.zip", zipped({"a.js": b"x", "bot.toml": b""})),
    r"no bot.py at the top of the files \(a.rb\)": ("a.zip", zipped({"a.rb": b"x"})),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_what_cannot_be_a_bot_is_refused_with_the_reason(reason):
    with pytest.raises(BundleError, match=reason):
        read_upload(*REFUSED[reason], max_bytes=2**20)


def after(*headers):
    return gzip.compress(b"".join(headers) + tar_entry("bot.py", BOT), compresslevel=1)


def raw_attributes(records):
    return tar_entry("x", records, tarfile.XHDTYPE)


LONG_NAME = tar_entry("x", b"a" * 200_000, tarfile.GNUTYPE_LONGNAME)
COSTLY = {
    # A newer zipfile notices this first, and says so in its own words.
    "overlapping files": ("files overlap|Overlapped", lambda: overlapping_zip(100, 10_000)),
    "padding": ("mostly padding", lambda: tarred(FILES) + bytes(10**6)),
    "empty members": ("mostly padding", lambda: tarred(FILES) + gzip.compress(b"") * 10**5),
    "a negative size": ("negative", lambda: after(tar_entry("a"), tar_entry("b", size=-512))),
    "a negative attribute": ("negative", lambda: after(tar_attributes({"size": -(2**40)}))),
    "a negative part": ("negative", lambda: after(sparse_entry("a", 9, [(0, -1)], b""))),
    "many holes": ("too many holes", lambda: after(sparse_entry("a", 9, [(0, 0)] * 2001, b""))),
    "a map of holes": ("too long", lambda: after(sparse_entry("a", 9, [(0, 0)] * 10**4, b""))),
    "a long number": ("cannot be read", lambda: after(tar_attributes({"a": "1" * 5000}))),
    "overlapping attributes": (
        "cannot be read",
        lambda: after(raw_attributes(b"2 " * 3000 + b"=\n")),
    ),
    "global attributes": (
        "too long",
        lambda: after(tar_attributes(dict.fromkeys(range(200)), tarfile.XGLTYPE)),
    ),
    "a chain of headers": ("too long", lambda: after(tar_attributes({"a": 1}) * 100)),
    "long names in a tar": ("too long", lambda: after((LONG_NAME + tar_entry("x")) * 60)),
    "long names in a zip": (
        "too long",
        lambda: zipped({f"{n:060000}/": b"" for n in range(180)}),
    ),
}


@pytest.mark.parametrize("shape", COSTLY)
def test_an_archive_that_would_cost_far_more_than_its_size_is_refused(shape):
    reason, make = COSTLY[shape]
    with pytest.raises(BundleError, match=reason):
        read_upload("upload", make())


@pytest.mark.parametrize(
    "line",
    [
        "a." * 1500 + "a = 1",
        "[" + "'a' . " * 1500 + "a]",
        "a = " + ("{" + "a." * 50 + "a = ") * 250 + "1" + "}" * 250,
        "a = " + "[" * 5000,
    ],
    ids=["key", "table", "both", "list"],
)
def test_deep_nesting_in_bot_toml_is_refused(line):
    with pytest.raises(BundleError, match="nested too deeply"):
        read_upload("a.zip", zipped({"bot.py": BOT, "bot.toml": f"[parameters]\n{line}"}))


@given(st.sampled_from(["zip", "tar.gz"]), st.data())
def test_a_damaged_archive_is_refused_or_read_and_never_crashes(packing, data):
    damaged = bytearray(SAME_BOT[packing])
    damaged[data.draw(st.integers(0, len(damaged) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        bundle = read_upload("a.zip", bytes(damaged))
    except BundleError:
        return
    assert BOT in bundle.files.values()


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("\nrun = ./bot", "line 2: .*between quotes"),
        ("run = “./bot”", "line 1: .*straight quotes"),
        ('run = "bin\\my"', "line 1: .*paths with /"),
        ('run: "./bot"', "line 1: .*not a colon"),
        ("[parameters]\nfast = True", "line 2: .*lower case"),
        ('# mine\nentyr = "bot:Mine"', "line 2: .*Did you mean `entry`"),
        ("depth = 3", r"line 1: .*under \[parameters\]"),
        ('[parameters]\nrun = "./bot"', "line 2: .*Move it above"),
        ("[parameters]\nwhen = 2020-01-01", "cannot be dates"),
        ('```toml\nrun = "./bot"\n```', "line 1: .*Delete the ``` lines"),
        ('runtime = "Java"', 'line 1: .*lower-case.*Did you mean "java"'),
        ('runtime = "python."', 'Did you mean "python"'),
        ('runtime = "C++"', 'Did you mean "cpp"'),
        ('\nruntime = "../x"', "line 2: a runtime's name"),
        ('\nrun = "./mine --fast"', "line 2: .*./mine, which is not among the files"),
        ("run = 3", "line 1: `run` must be text"),
        ('entry = "bot.py"', "a module and a class"),
        ('entry = "mine:Mine"', "there is no mine.py"),
        ('entry = "bot:Mine"\nrun = "./bot"', "line 2: .*not both"),
    ],
)
def test_a_slip_in_bot_toml_names_the_line_and_the_fix(text, told):
    with pytest.raises(BundleError, match=told):
        read_upload("a.zip", zipped({"bot.py": BOT, "bot.toml": text}))
