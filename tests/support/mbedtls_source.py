"""Mbed TLS for the tests and the benchmarks: Debian 13's source, from this machine's own mirror, into the cache."""

import re
import tarfile
from tempfile import NamedTemporaryFile, TemporaryDirectory

from hashsoc.firmware import SOURCES
from hashsoc.soc.tools import BuildError
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.tools.programs import run

VERSION, SUITE = "3.6.6", "trixie"
SHA256 = "8fb65fae8dcae5840f793c0a334860a411f884cc537ea290ce1c52bb64ca007a"
GLUE = SOURCES / "integrations" / "mbedtls"
PSA_PARTS = ("", "_client", "_driver_wrappers_no_static", "_hash", "_mac", "_slot_management")
PSA = ("constant_time", "platform_util", "psa_util", *(f"psa_crypto{part}" for part in PSA_PARTS))


class NoMirror(BuildError):
    """The one failure that says nothing about the source."""


def _listed():
    """The version, address and checksum that Debian's signed index has today."""
    with TemporaryDirectory() as lists, NamedTemporaryFile("w", suffix=".list") as sources:
        places = {"State::lists": lists, "Cache": lists, "Etc::sourceparts": "-", "Etc::sourcelist": sources.name}
        own = [word for name, place in places.items() for word in ("-o", f"Dir::{name}={place}")]
        try:
            mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()[0]
            print("deb-src", mirror, SUITE, "main", file=sources, flush=True)
            run("apt-get", *own, "--error-on=any", "update")
        except (BuildError, IndexError) as error:
            raise NoMirror(f"no Debian mirror can be reached: {error}") from None
        files = run("apt-get", *own, "source", "--print-uris", "mbedtls")
    address, version, checksum = re.search(r"'(\S+)' mbedtls_(\S+)\.orig\.tar\.\w+ \d+ (\S+)", files).groups()
    return version, address, checksum


def _fetch(folder):
    """Debian drops a version when it updates the package. The index then vouches for the one that follows."""
    version, address, checksum = _listed()
    archive = folder / "archive"
    run(
        "/usr/lib/apt/apt-helper",
        "download-file",
        address,
        archive,
        f"SHA256:{SHA256}" if version == VERSION else checksum,
    )
    with tarfile.open(archive) as tar:
        wanted = (f"mbedtls-{version}/include/", f"mbedtls-{version}/library/")
        tar.extractall(folder, (each for each in tar if each.name.startswith(wanted)), filter="data")
    archive.unlink()


def mbedtls(modules, configuration):
    """The files, the glue among them, and the flags that `build_baremetal` needs for modules such as "sha256"."""
    (root,) = cached("mbedtls", [VERSION, SHA256], _fetch, "Fetching Mbed TLS").iterdir()
    glue = GLUE.glob("*.c" if "psa_crypto" in modules else "sha2_alt.c")
    files = [*sorted(glue), *(root / "library" / f"{name}.c" for name in modules)]
    return files, [f"-I{root / 'include'}", f"-I{GLUE}", f'-DMBEDTLS_CONFIG_FILE="{configuration}"']
