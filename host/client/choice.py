"""How a message is to be hashed."""

from dataclasses import dataclass, field
from enum import StrEnum

from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.names import SelectionError

MAX_OUTPUT_BYTES = 1 << 20
MAX_KMAC_BYTES, MAX_KMAC_KEY_BYTES, MAX_CUSTOM_BYTES = 64, 512, 255  # what one request and its reply hold
ENGINES = {"hw": "hardware", "sw": "software"}


class Construction(StrEnum):
    """What is built on an algorithm."""

    PLAIN = ""
    HMAC = "HMAC"
    KMAC = "KMAC"
    CSHAKE = "cSHAKE"

    def lacked_by(self, algorithm: Algorithm) -> str | None:
        if self is self.HMAC and (algorithm.extendable or algorithm.digest_bytes > algorithm.block_bytes):
            return "HMAC, which needs a fixed digest that fits in a block"
        if self in (self.KMAC, self.CSHAKE) and algorithm.name not in ("shake128", "shake256"):
            return f"{self}, which needs shake128 or shake256"
        return None

    def require(self, algorithm: Algorithm) -> None:
        if lacking := self.lacked_by(algorithm):
            raise SelectionError(f"{algorithm.name} has no {lacking}")

    def digest_sizes(self, algorithm: Algorithm) -> range:
        if algorithm.extendable:
            return range(1, (MAX_KMAC_BYTES if self is self.KMAC else MAX_OUTPUT_BYTES) + 1)
        may_be_shorter = algorithm.keyed and self is self.PLAIN
        return range(1 if may_be_shorter else algorithm.digest_bytes, algorithm.digest_bytes + 1)


@dataclass(frozen=True)
class Choice:
    """A hash, or with a `key` an HMAC. For SHAKE a `key` gives KMAC, and `custom` alone gives cSHAKE."""

    algorithm: Algorithm
    engine: str
    length: int
    key: bytes | None = field(default=None, repr=False)
    custom: bytes = b""

    @property
    def construction(self) -> Construction:
        if self.key is None:
            return Construction.CSHAKE if self.custom else Construction.PLAIN
        return Construction.KMAC if self.algorithm.extendable or self.custom else Construction.HMAC

    def __post_init__(self) -> None:
        construction = self.construction
        if self.engine not in ENGINES:
            raise SelectionError(f"the engine is hw or sw, not {self.engine!r}")
        construction.require(self.algorithm)
        if self.length not in (sizes := construction.digest_sizes(self.algorithm)):
            if construction is Construction.HMAC:
                raise SelectionError("an HMAC has a fixed length")
            allowed = f"1 to {sizes[-1]}" if len(sizes) > 1 else f"always {sizes[0]}"
            name = construction or self.algorithm.name
            raise SelectionError(f"the length is in bytes, and for {name} it is {allowed}")
        if len(self.custom) > MAX_CUSTOM_BYTES:
            raise SelectionError(f"a customisation has {MAX_CUSTOM_BYTES} bytes at most")
        if construction is Construction.KMAC and len(self.key or b"") > MAX_KMAC_KEY_BYTES:
            raise SelectionError(f"a key for KMAC has {MAX_KMAC_KEY_BYTES} bytes at most")
