"""A YMODEM sender in small steps, so that a test can spoil any of them."""

import binascii

SOH, STX, EOT, ACK, NAK, CAN, READY = b"\x01", b"\x02", b"\x04", b"\x06", b"\x15", b"\x18", b"C"


def block(number, data, size=128, pad=b"\x1a"):
    data = data.ljust(size, pad)
    start = SOH if size == 128 else STX
    return start + bytes([number % 256, ~number % 256]) + data + binascii.crc_hqx(data, 0).to_bytes(2, "big")


def header(name, fields):
    data = name + b"\0" + str(fields).encode()
    return block(0, data, 128 if len(data) < 128 else 1024, b"\0")


END_OF_BATCH = header(b"", "")


def blocks(data, size=128):
    return [block(1 + start // size, data[start : start + size], size) for start in range(0, len(data), size)]


def start(terminal, arguments="sha256", end="\r"):
    terminal.write(f"hash recv {arguments} {terminal.engine}{end}")
    terminal.until(b"\r\n" + READY)


def exchange(terminal, packet, expected):
    terminal.write(packet)
    assert b"".join(terminal.read_byte() for _ in expected) == expected


def send_file(terminal, name, data, size=128):
    exchange(terminal, header(name, len(data)), ACK + READY)
    for packet in blocks(data, size):
        exchange(terminal, packet, ACK)
    exchange(terminal, EOT, ACK + READY)


def finish(terminal):
    exchange(terminal, END_OF_BATCH, ACK)
    return terminal.lines()


def cancelled(terminal):
    """What the receiver prints after it has told the sender to stop."""
    assert terminal.until(b"\r\n").endswith(CAN * 2)
    return terminal.lines()
