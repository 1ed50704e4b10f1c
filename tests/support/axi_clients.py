"""Runs inside the simulator: cocotbext-axi hashes messages through an exported block.

The environment's CASES names a JSON file of pairs in hex: a message and its digest.
"""

import gc
import json
import logging
import os
import random
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, gather
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource
from cocotbext.axi.axil_channels import AxiLiteAWTransaction, AxiLiteWTransaction

DATA, DIGEST, STATUS, CLEAR, END = 0x00, 0x04, 0x08, 0x0C, 0x10  # as in the manual
READY, ERROR = 1, 2
PATIENCE = {"timeout_time": 50, "timeout_unit": "ms"}


def cases():
    """Shuffled, so that each length follows another."""
    found = [tuple(map(bytes.fromhex, pair)) for pair in json.loads(Path(os.environ["CASES"]).read_text())]
    return random.Random(1).sample(found, len(found))


def stall(channels, seed):
    """At random, or with a seed of None not at all."""

    def pauses(generator):
        while True:
            yield from [generator.random() < 0.4] * generator.choice((1, 1, 1, 2, 7))

    for place, channel in enumerate(channels):
        channel.set_pause_generator(None if seed is None else pauses(random.Random(seed + place)))
        channel.pause = False


async def start(dut):
    logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.WARNING)
    gc.freeze()
    gc.set_threshold(100_000)  # the clients make garbage in every cycle
    dut.rst.value = 1
    Clock(dut.clk, 10, "ns", impl="gpi").start(start_high=False)
    await ClockCycles(dut.clk, 1)
    dut.rst.value = 0


async def streams(dut):
    await start(dut)
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.clk, dut.rst)
    return source, AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clk, dut.rst)


def in_beats(message, keeps):
    """A frame of beats with these values of tkeep, which have noise in their null bytes."""
    kept, rest = [keep >> place & 1 for keep in keeps for place in range(8)], iter(message)
    assert sum(kept) == len(message)
    return AxiStreamFrame(bytes(next(rest) if bit else 0xA5 for bit in kept), tkeep=kept)


@cocotb.test(**PATIENCE)
async def axis_with_null_bytes(dut):
    source, sink = await streams(dut)
    chance, unseen = random.Random(1), set(range(256))

    def keeps_for(size):
        keeps = []
        while size or not keeps or chance.random() < 0.3:
            fitting = [keep for keep in range(256) if keep.bit_count() <= size]
            sparse = chance.choice(sorted(unseen.intersection(fitting)) or fitting)
            keeps.append(chance.choice((0, fitting[-1], sparse, sparse)))
            unseen.discard(keeps[-1])
            size -= keeps[-1].bit_count()
        return keeps

    for seed in (None, 1):
        stall([source, sink], seed)
        for message, _ in cases():
            source.send_nowait(in_beats(message, keeps_for(len(message))))
        for message, digest in cases():
            assert (await sink.recv()).tdata == digest, f"{len(message)} bytes"
    assert not unseen
    message, digest = next(case for case in cases() if len(case[0]) == 11)
    source.send_nowait(in_beats(message, [0xFF, 0x07, 0x00]))
    assert (await sink.recv()).tdata == digest


@cocotb.test(**PATIENCE)
async def axis_packed_misused(dut):
    source, sink = await streams(dut)
    message, digest = next(case for case in cases() if len(case[0]) == 11)
    for keeps in ([0xFF, 0x07, 0x00], [0x07, 0xFF], [0x00, 0xFF, 0x07], [0xFF, 0x0E], [0xFF, 0x0B], [0xFE, 0x0F]):
        for each in ([0xFF, 0x07], keeps, [0xFF, 0x07]):
            source.send_nowait(in_beats(message, each))
        assert (await sink.recv()).tdata == digest
        await ClockCycles(dut.clk, 300)
        assert dut.s_axis_error.value == 1 and source.idle() and sink.empty()
        dut.rst.value = 1
        await ClockCycles(dut.clk, 2)
        dut.rst.value = 0
        assert dut.s_axis_error.value == 0


@cocotb.test(**PATIENCE)
async def axis(dut):
    source, sink = await streams(dut)
    every = cases()
    whole_words = [case for case in every if len(case[0]) % 8 == 0]
    # Some masters end a packet with a beat that keeps no byte.
    for part, seed, empty_end in ((every[::2], None, False), (every[1::2], 1, False), (whole_words, 3, True)):
        stall([source, sink], seed)
        for message, _ in part:
            noise = b"\xa5" * (8 if empty_end or not message else -len(message) % 8)
            source.send_nowait(AxiStreamFrame(message + noise, tkeep=[1] * len(message) + [0] * len(noise)))
        for message, digest in part:
            frame, unused = await sink.recv(compact=False), -len(digest) % 8
            assert frame.tdata == digest + bytes(unused), f"{len(message)} bytes"
            assert frame.tkeep == [1] * len(digest) + [0] * unused
    await ClockCycles(dut.clk, 100)
    assert sink.empty() and sink.idle()


async def send(master, message):
    whole = len(message) // 4 * 4
    writes = [master.write(DATA, message[place : place + 4]) for place in range(0, whole, 4)]
    await gather(*writes, master.write(END + 4 * (len(message) - whole), message[whole:].ljust(4, b"\xa5")))


async def write_no_byte(master, register):
    port = master.write_if
    await port.aw_channel.send(AxiLiteAWTransaction(awaddr=register))
    await port.w_channel.send(AxiLiteWTransaction(wdata=0xA5A5A5A5, wstrb=0))
    await port.b_channel.recv()


async def receive(master, size):
    return b"".join(read.data for read in await gather(*(master.read(DIGEST, 4) for _ in range(0, size, 4))))


@cocotb.test(**PATIENCE)
async def axi_lite(dut):
    await start(dut)
    master = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk, dut.rst)
    write, read = master.write_if, master.read_if
    channels = [write.aw_channel, write.w_channel, write.b_channel, read.ar_channel, read.r_channel]
    every = cases()
    for part, seed in ((every[: len(every) // 8], 1), (every[len(every) // 8 :], None)):
        stall(channels, seed)
        for message, digest in part:
            await send(master, message)
            assert await receive(master, len(digest)) == digest + bytes(-len(digest) % 4), f"{len(message)} bytes"
    assert not await master.read_dword(STATUS) & ERROR


@cocotb.test(**PATIENCE)
async def axi_lite_misused(dut):
    """For a digest of a fixed size. Nothing hangs the bus, or spoils the next digest."""
    await start(dut)
    master = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk, dut.rst)
    message, digest = max(cases(), key=lambda case: len(case[0]))

    async def is_refused(access):
        assert await access in (0, None)
        assert await master.read_dword(STATUS) & ERROR
        await master.write_dword(CLEAR, 0)
        assert await master.read_dword(STATUS) == 0

    await is_refused(master.read_dword(DIGEST))
    await is_refused(master.write_dword(DIGEST, 0))
    await is_refused(master.write_byte(DATA, 1))
    await is_refused(master.write_byte(END + 8, 1))
    await master.write(DATA, message[:4])
    for register in (DATA, CLEAR, *range(END, END + 16, 4)):  # as a 64-bit bus reaches them, for their neighbours
        assert await master.read_dword(register) == 0
    for register in range(0, 32, 4):
        await write_no_byte(master, register)
    await send(master, message[4:])
    assert await receive(master, len(digest)) == digest
    assert await master.read_dword(STATUS) == 0
    for words in (1, 2, 17, 40):  # an abandoned message
        for _ in range(words):
            await master.write_dword(DATA, 0x12345678)
        await master.write_dword(CLEAR, 0)
        await send(master, message)
        assert await receive(master, len(digest)) == digest
    await is_refused(master.read_dword(DIGEST))
    for size in (0, 0, 0, 4, 8):  # an abandoned digest
        await send(master, b"other")
        assert not size or await receive(master, size)
    await send(master, message)
    assert await master.read_dword(STATUS) == 0
    await ClockCycles(dut.clk, 500)
    assert await master.read_dword(STATUS) == READY
    assert await receive(master, len(digest)) == digest
