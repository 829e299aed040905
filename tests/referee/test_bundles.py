import io
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bullring_referee.bundles import Bundle, BundleError, read_path, read_upload

BOT = b"from bullring import Bot\nclass Mine(Bot):\n    pass\n"
FILES = {"bot.py": BOT, "bot/util.py": b"x = 1\n", "дані/weights.bin": b"\r\n\0\1"}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, **attributes):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name).replace(mtime=0)
            entry.size = len(content)
            for key, value in attributes.items():
                setattr(entry, key, value)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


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
    r"no bot.py at the top of the files \(a.js\)": ("a.zip", zipped({"a.js": b"x"})),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_what_cannot_be_a_bot_is_refused_with_the_reason(reason):
    with pytest.raises(BundleError, match=reason):
        read_upload(*REFUSED[reason], max_bytes=2**20)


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
