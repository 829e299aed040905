"""Zip and tar files for tests, both sound ones and those that no packer would write."""

import io
import struct
import tarfile
import zipfile

BOT = b"from bullring import Bot\nclass Mine(Bot):\n    pass\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            entry = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name)
            archive.writestr(entry, content, method, compresslevel=1)
    return buffer.getvalue()


def tarred(files, **attributes):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            for key, value in attributes.items():
                setattr(entry, key, value)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def tar_entry(name, content=b"", kind=tarfile.REGTYPE, size=None):
    """One header with its content. Entries joined together are a tar."""
    header = tarfile.TarInfo(name)
    header.type = kind
    header.size = len(content) if size is None else size
    return header.tobuf(tarfile.GNU_FORMAT) + content + bytes(-len(content) % tarfile.BLOCKSIZE)


def tar_attributes(attributes, kind=tarfile.XHDTYPE):
    """A pax header, which applies to the next entry."""
    records = b""
    for key, value in attributes.items():
        rest = f" {key}={value}\n".encode()
        length = len(rest) + len(str(len(rest) + len(str(len(rest)))))
        records += b"%d%b" % (length, rest)
    return tar_entry("attributes", records, kind)


def sparse_entry(name, size, parts, content):
    """A file with holes, as the tar of macOS writes it. Each part is an offset and a length."""
    attributes = {"GNU.sparse.major": 1, "GNU.sparse.minor": 0, "GNU.sparse.realsize": size}
    listing = b"%d\n" % len(parts) + b"".join(b"%d\n%d\n" % part for part in parts)
    listing += bytes(-len(listing) % tarfile.BLOCKSIZE)
    return tar_attributes(attributes) + tar_entry(name, listing + content)


def overlapping_zip(entries, size):
    """A zip whose entries all name the same `size` bytes, which inflate to just one."""
    stream = b"\0\0\0\xff\xff" * (size // 5) + b"\1\1\0\xfe\xffx"
    sizes = struct.pack("<3L", zipfile.crc32(b"x"), len(stream), 1)
    file = b"PK\3\4" + struct.pack("<5H", 20, 0, 8, 0, 0) + sizes + b"\1\0\0\0a" + stream
    row = b"PK\1\2" + struct.pack("<6H", 20, 20, 0, 8, 0, 0) + sizes + b"\1" + bytes(17) + b"a"
    end = struct.pack("<4H2LH", 0, 0, entries, entries, len(row) * entries, len(file), 0)
    return file + row * entries + b"PK\5\6" + end
