// Hashes each start of standard input on an exported Wishbone block, through its C header: at once, then in two parts.

#include <cstdio>

#include "Vtop.h"

static Vtop *bus;

static void tick()
{
	for (int level : {0, 1}) {
		bus->clk = level;
		bus->eval();
	}
}

static uint32_t transfer(uintptr_t address, bool writes, uint32_t value)
{
	bus->wb_adr_i = address / 4 % 8;
	bus->wb_we_i = writes;
	bus->wb_dat_i = value;
	bus->wb_sel_i = 0xf;
	bus->wb_cyc_i = bus->wb_stb_i = 1;
	for (int cycles = 0; !bus->wb_ack_o && cycles < 1000; cycles++)
		tick();
	value = bus->wb_dat_o;
	tick();
	bus->wb_cyc_i = bus->wb_stb_i = 0;
	return value;
}

#define BLOCK_READ(base, offset) transfer((base) + (offset), false, 0)
#define BLOCK_WRITE(base, offset, value) transfer((base) + (offset), true, value)
#include "block.h"

static void show(int result, const uint8_t *digest)
{
	for (int place = 0; result == 0 && place < BLOCK_DIGEST_BYTES; place++)
		std::printf("%02x", digest[place]);
	std::puts("");
}

int main()
{
	uint8_t message[1000], digest[BLOCK_DIGEST_BYTES];
	const size_t most = std::fread(message, 1, sizeof message, stdin);
	block_context context;

	bus = new Vtop;
	bus->rst = 1;
	tick();
	bus->rst = 0;
	for (size_t size = 0; size <= most; size++) {
		show(block_compute(0x1000, message, size, digest), digest);
		block_begin(&context, 0x1000);
		block_add(&context, message, size / 3);
		block_add(&context, message + size / 3, size - size / 3);
		show(block_end(&context, digest), digest);
	}
	block_begin(&context, 0x1000);
	BLOCK_READ(0x1000, BLOCK_DIGEST);
	return block_end(&context, digest) == -1 ? 0 : 1;
}
