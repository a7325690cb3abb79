"""Files on disk."""

from srsadapt.files.cache import cache_folder, cached
from srsadapt.files.identity import digest, fingerprint, sha256
from srsadapt.files.packed import (
    ZIP_MAGIC,
    check_expansion,
    decompressed,
    is_packed,
    naming_damage,
    open_bytes,
    open_measured,
    starts_with,
)
from srsadapt.files.paths import PathLike, Paths, bundled, existing_file, files_under, listed
from srsadapt.files.stored import check_format, to_json
from srsadapt.files.writing import (
    atomic_path,
    compressed_by_name,
    create_bytes,
    naming_failure,
    partial_path,
    scratch_beside,
    writable_folder,
    write_atomically,
    write_together,
)

__all__ = [
    "ZIP_MAGIC",
    "PathLike",
    "Paths",
    "atomic_path",
    "bundled",
    "cache_folder",
    "cached",
    "check_expansion",
    "check_format",
    "compressed_by_name",
    "create_bytes",
    "decompressed",
    "digest",
    "existing_file",
    "files_under",
    "fingerprint",
    "is_packed",
    "listed",
    "naming_damage",
    "naming_failure",
    "open_bytes",
    "open_measured",
    "partial_path",
    "scratch_beside",
    "sha256",
    "starts_with",
    "to_json",
    "writable_folder",
    "write_atomically",
    "write_together",
]
