"""Every algorithm and every core. The engine, the firmware's table, the command line and the tests all read this.

`plugins.py` adds those of installed packages. Nothing here imports Migen, so that commands which only look a name up
start quickly.
"""

import re
from dataclasses import dataclass, replace

from hashsoc.gateware.padding import Padding


@dataclass(frozen=True)
class Algorithm:
    """Public. A hash function, however it is computed."""

    id: int  # as written in a job; never reused. From 128 on they are the plug-ins'
    name: str
    block_bytes: int
    digest_bytes: int
    padding: Padding
    software: str  # its C file in firmware/lib/software, or in a plug-in's package
    check: str  # the first 8 bytes of the empty message's published digest, for the self-test
    extendable: bool = False  # gives output of any length; digest_bytes is then the default
    keyed: bool = False  # takes BLAKE2's key and digest lengths as the job's parameter

    @property
    def stride(self) -> int:
        """A message can be put aside at multiples of this: a block, but at least one of the engine's words."""
        return max(self.block_bytes, 8)


@dataclass(frozen=True)
class Core:
    """Public. A circuit for one or more algorithms."""

    name: str  # `family` for the plain form, else `family-form`. A round-2 version is a family: `skein-r2-study`
    datapath: str  # `module.Class` in gateware/cores, or in a plug-in's package
    algorithms: tuple[Algorithm, ...]
    cycles_per_block: int
    state_bytes: int  # what the state port moves
    options: tuple[tuple[str, int], ...] = ()  # keyword arguments of the datapath
    lanes: int = 1


def name_key(name: str) -> str:
    """What all spellings of a name share: `SHA-256`, `sha2_256` and `sha256` give the same key."""
    key = re.sub(r"[-_/ ]", "", name.lower().replace("ø", "oe").replace("ö", "oe"))
    return re.sub(r"^sha2(?=\d{3})", "sha", key)


def _bits(digest_bits: int) -> bytes:
    return digest_bits.to_bytes(2, "little")


def _little(length_bytes: int, before_length: bytes = b"", after_length: bytes = b"") -> Padding:
    return Padding(0x80, 0, before_length, length_bytes, after_length, byteorder="little")


def _simd(block_bytes: int) -> Padding:
    """The length has a block to itself."""
    return Padding(length_bytes=8, after_length=bytes(block_bytes - 8), byteorder="little")


MARKER = Padding(marker=0x80)
LENGTH_64 = Padding(marker=0x80, length_bytes=8)
LENGTH_128 = Padding(marker=0x80, length_bytes=16)
SHA3 = Padding(marker=0x06, closing=0x80)
SHAKE = Padding(marker=0x1F, closing=0x80)
CSHAKE = Padding(marker=0x04, closing=0x80)
KECCAK = Padding(marker=0x01, closing=0x80)
ZEROS = Padding()
ASCON = Padding(marker=0x01)
BLAKE_256 = replace(LENGTH_64, closing=0x01)
BLAKE_512 = replace(LENGTH_128, closing=0x01)
GROESTL = replace(LENGTH_64, counts_blocks=True)
JH = replace(LENGTH_128, at_least=64)
BMW = _little(8)
FUGUE = Padding(length_bytes=8)

ALGORITHMS = (
    Algorithm(1, "sha224", 64, 28, LENGTH_64, "sha256", "d14a028c2a3a2bc9"),
    Algorithm(2, "sha256", 64, 32, LENGTH_64, "sha256", "e3b0c44298fc1c14"),
    Algorithm(3, "sha384", 128, 48, LENGTH_128, "sha512", "38b060a751ac9638"),
    Algorithm(4, "sha512", 128, 64, LENGTH_128, "sha512", "cf83e1357eefb8bd"),
    Algorithm(5, "sha3-224", 144, 28, SHA3, "keccak", "6b4e03423667dbb7"),
    Algorithm(6, "sha3-256", 136, 32, SHA3, "keccak", "a7ffc6f8bf1ed766"),
    Algorithm(7, "sha3-384", 104, 48, SHA3, "keccak", "0c63a75b845e4f7d"),
    Algorithm(8, "sha3-512", 72, 64, SHA3, "keccak", "a69f73cca23a9ac5"),
    Algorithm(9, "shake128", 168, 32, SHAKE, "keccak", "7f9c2ba4e88f827d", extendable=True),
    Algorithm(10, "shake256", 136, 64, SHAKE, "keccak", "46b9dd2b0ba88d13", extendable=True),
    Algorithm(11, "keccak-256", 136, 32, KECCAK, "keccak", "c5d2460186f7233c"),
    Algorithm(12, "keccak-512", 72, 64, KECCAK, "keccak", "0eab42de4c3ceb92"),
    Algorithm(13, "blake2s", 64, 32, ZEROS, "blake2s", "69217a3079908094", keyed=True),
    Algorithm(14, "blake2b", 128, 64, ZEROS, "blake2b", "786a02f742015903", keyed=True),
    Algorithm(15, "blake-256", 64, 32, BLAKE_256, "blake256", "716f6e863f744b9a"),
    Algorithm(16, "blake-512", 128, 64, BLAKE_512, "blake512", "a8cfbbd73726062d"),
    Algorithm(17, "groestl-256", 64, 32, GROESTL, "groestl", "1a52d11d550039be"),
    Algorithm(18, "groestl-512", 128, 64, GROESTL, "groestl", "6d3ad29d279110ee"),
    Algorithm(19, "jh-256", 64, 32, JH, "jh", "46e64619c18bb0a9"),
    Algorithm(20, "jh-512", 64, 64, JH, "jh", "90ecf2f76f9d2c80"),
    Algorithm(21, "skein-256", 64, 32, ZEROS, "skein", "39ccc4554a8b3185"),
    Algorithm(22, "skein-512", 64, 64, ZEROS, "skein", "bc5b4c50925519c2"),
    Algorithm(23, "shabal-256", 64, 32, MARKER, "shabal", "aec750d11feee9f1"),
    Algorithm(24, "shabal-512", 64, 64, MARKER, "shabal", "fc2d5dff5d70b7f6"),
    Algorithm(25, "bmw-256", 64, 32, BMW, "bmw256", "82cac4bf6f4c2b41"),
    Algorithm(26, "bmw-512", 128, 64, BMW, "bmw512", "6a725655c42bc8a2"),
    Algorithm(27, "cubehash-256", 32, 32, MARKER, "cubehash", "44c6de3ac6c73c39"),
    Algorithm(28, "cubehash-512", 32, 64, MARKER, "cubehash", "4a1d00bbcfcb5a95"),
    Algorithm(29, "echo-256", 192, 32, _little(16, before_length=_bits(256)), "echo", "4496cd09d425999a"),
    Algorithm(30, "echo-512", 128, 64, _little(16, before_length=_bits(512)), "echo", "158f58cc79d300a9"),
    Algorithm(31, "fugue-256", 4, 32, FUGUE, "fugue", "d6ec528980c130aa"),
    Algorithm(32, "fugue-512", 4, 64, FUGUE, "fugue", "3124f0cbb5a1c2fb"),
    Algorithm(33, "hamsi-256", 4, 32, LENGTH_64, "hamsi256", "750e9ec469f4db62"),
    Algorithm(34, "hamsi-512", 8, 64, LENGTH_64, "hamsi512", "5cd7436a91e27fc8"),
    Algorithm(35, "luffa-256", 32, 32, MARKER, "luffa", "dbb8665871f4154d"),
    Algorithm(36, "luffa-512", 32, 64, MARKER, "luffa", "6e7de4501189b3ca"),
    Algorithm(37, "shavite3-256", 64, 32, _little(8, after_length=_bits(256)), "shavite3", "08c5825af2e9e594"),
    Algorithm(38, "shavite3-512", 128, 64, _little(16, after_length=_bits(512)), "shavite3", "a485c1b2578459d1"),
    Algorithm(39, "simd-256", 64, 32, _simd(64), "simd", "8029e81e7320e13e"),
    Algorithm(40, "simd-512", 128, 64, _simd(128), "simd", "51a5af7e243cd9a5"),
    Algorithm(41, "sha512-224", 128, 28, LENGTH_128, "sha512", "6ed0dd02806fa89e"),
    Algorithm(42, "sha512-256", 128, 32, LENGTH_128, "sha512", "c672b8d1ef56ed28"),
    Algorithm(43, "ascon-hash256", 8, 32, ASCON, "ascon", "0b3be5850f2f6b98"),
    Algorithm(44, "ascon-xof128", 8, 32, ASCON, "ascon", "473d5e6164f58b39", extendable=True),
    Algorithm(45, "blake-256-r2", 64, 32, BLAKE_256, "blake256r2", "73be7e1e0a7d0a2f"),
    Algorithm(46, "blake-512-r2", 128, 64, BLAKE_512, "blake512r2", "223d88a8c8308c15"),
    Algorithm(47, "groestl-256-r2", 64, 32, GROESTL, "groestlr2", "6c462dc6861c19db"),
    Algorithm(48, "groestl-512-r2", 128, 64, GROESTL, "groestlr2", "a94b5251dc711c28"),
    Algorithm(49, "jh-256-r2", 64, 32, JH, "jhr2", "020cdd61951fdcad"),
    Algorithm(50, "jh-512-r2", 64, 64, JH, "jhr2", "96d728dd0c96091d"),
    Algorithm(51, "skein-256-r2", 64, 32, ZEROS, "skeinr2", "1e00d0bfcd14e4c7"),
    Algorithm(52, "skein-512-r2", 64, 64, ZEROS, "skeinr2", "5af68a4912e0a618"),
)


def _core(name: str, datapath: str, algorithms: str, cycles: int, state_bytes: int, **options: int) -> Core:
    """`algorithms` are whole names. Their order numbers the core's variants, so a new one goes last."""
    by_name = {algorithm.name: algorithm for algorithm in ALGORITHMS}
    served = tuple(by_name[each] for each in algorithms.split())
    return Core(name, datapath, served, cycles, state_bytes, tuple(options.items()))


SPONGES = "sha3-224 sha3-256 sha3-384 sha3-512 shake128 shake256 keccak-256 keccak-512"

# A plain form comes before its other forms.
CORES = (
    _core("sha256", "sha2.Sha2", "sha224 sha256", 65, 32),
    _core("sha256-unrolled", "sha2.Sha2", "sha224 sha256", 33, 32, unroll=2),
    _core("sha512", "sha2.Sha2", "sha384 sha512 sha512-224 sha512-256", 81, 64),
    _core("keccak", "keccak.datapath.Keccak", SPONGES, 24, 200),
    _core("keccak-unrolled", "keccak.datapath.Keccak", SPONGES, 12, 200, unroll=2),
    _core("keccak-folded", "keccak.folded.FoldedKeccak", SPONGES, 192, 200),
    _core("blake2s", "blake2.Blake2", "blake2s", 40, 32),
    _core("blake2b", "blake2.Blake2", "blake2b", 48, 64),
    _core("blake256", "blake.Blake", "blake-256", 56, 32),
    _core("blake256-study", "blake.Blake", "blake-256", 28, 32, cycles_per_round=2),
    _core("blake512", "blake.Blake", "blake-512", 64, 64),
    _core("blake512-study", "blake.Blake", "blake-512", 32, 64, cycles_per_round=2),
    _core("groestl256", "groestl.Groestl", "groestl-256", 10, 64, parallel=True),
    _core("groestl256-shared", "groestl.Groestl", "groestl-256", 20, 64),
    _core("groestl512", "groestl.Groestl", "groestl-512", 28, 128),
    _core("groestl512-parallel", "groestl.Groestl", "groestl-512", 14, 128, parallel=True),
    _core("jh", "jh.Jh", "jh-256 jh-512", 42, 128),
    _core("skein", "skein.Skein", "skein-256 skein-512", 37, 64),
    _core("skein-study", "skein.Skein", "skein-256 skein-512", 19, 64, cycles_per_subkey=1),
    _core("shabal", "shabal.datapath.Shabal", "shabal-256 shabal-512", 49, 184),
    _core("shabal-unrolled", "shabal.datapath.Shabal", "shabal-256 shabal-512", 25, 184, unroll=2),
    _core("shabal-compact", "shabal.compact.CompactShabal", "shabal-256 shabal-512", 64, 184),
    _core("bmw256", "bmw.datapath.Bmw", "bmw-256", 35, 64),
    _core("bmw256-study", "bmw.datapath.Bmw", "bmw-256", 1, 64, unrolled=True),
    _core("bmw512", "bmw.datapath.Bmw", "bmw-512", 35, 128),
    _core("bmw512-study", "bmw.datapath.Bmw", "bmw-512", 1, 128, unrolled=True),
    _core("cubehash", "cubehash.CubeHash", "cubehash-256 cubehash-512", 16, 128),
    _core("echo256", "echo.Echo", "echo-256", 76, 64),
    _core("echo256-study", "echo.Echo", "echo-256", 25, 64, columns=4),
    _core("echo512", "echo.Echo", "echo-512", 94, 128),
    _core("echo512-study", "echo.Echo", "echo-512", 31, 128, columns=4),
    _core("fugue256", "fugue.Fugue", "fugue-256", 2, 120),
    _core("fugue256-study", "fugue.Fugue", "fugue-256", 1, 120, unroll=2),
    _core("fugue512", "fugue.Fugue", "fugue-512", 4, 144),
    _core("hamsi256", "hamsi.datapath.Hamsi", "hamsi-256", 3, 32),
    _core("hamsi512", "hamsi.datapath.Hamsi", "hamsi-512", 6, 64),
    _core("luffa256", "luffa.Luffa", "luffa-256", 8, 96),
    _core("luffa512", "luffa.Luffa", "luffa-512", 8, 160),
    _core("shavite3_256", "shavite3.Shavite3", "shavite3-256", 37, 32),
    _core("shavite3_512", "shavite3.Shavite3", "shavite3-512", 57, 64),
    _core("simd256", "simd.datapath.Simd", "simd-256", 73, 64),
    _core("simd256-unrolled", "simd.unrolled.UnrolledSimd", "simd-256", 36, 64, unroll=1),
    _core("simd256-study", "simd.unrolled.UnrolledSimd", "simd-256", 9, 64, unroll=4),
    _core("simd512", "simd.datapath.Simd", "simd-512", 73, 128),
    _core("simd512-study", "simd.unrolled.UnrolledSimd", "simd-512", 9, 128, unroll=4),
    _core("ascon", "ascon.Ascon", "ascon-hash256 ascon-xof128", 12, 40),
    # The finalists as they were in the competition's second round, when two of the studies measured them.
    _core("blake256-r2", "blake.Blake", "blake-256-r2", 40, 32, round_two=True),
    _core("blake256-r2-study", "blake.Blake", "blake-256-r2", 20, 32, cycles_per_round=2, round_two=True),
    _core("blake512-r2", "blake.Blake", "blake-512-r2", 56, 64, round_two=True),
    _core("blake512-r2-study", "blake.Blake", "blake-512-r2", 28, 64, cycles_per_round=2, round_two=True),
    _core("groestl256-r2", "groestl.Groestl", "groestl-256-r2", 10, 64, parallel=True, round_two=True),
    _core("groestl256-r2-shared", "groestl.Groestl", "groestl-256-r2", 20, 64, round_two=True),
    _core("groestl512-r2", "groestl.Groestl", "groestl-512-r2", 28, 128, round_two=True),
    _core("jh-r2", "jh.Jh", "jh-256-r2 jh-512-r2", 36, 128, round_two=True),
    _core("skein-r2", "skein.Skein", "skein-256-r2 skein-512-r2", 37, 64, round_two=True),
    _core("skein-r2-study", "skein.Skein", "skein-256-r2 skein-512-r2", 19, 64, cycles_per_subkey=1, round_two=True),
)

DEFAULT_CORES = tuple(core for core in CORES if core.name in ("sha256", "keccak"))
