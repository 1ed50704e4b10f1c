/* Starts and tests a board's SDRAM. The steps and times are those of the chips' data sheets. */
#include "chips.h"

size_t hashsoc_dram_size;

#ifdef HASHSOC_CSR_DRAM_SETUP

#include <stdbool.h>

#define WE (1u << 11)
#define CAS (1u << 12)
#define RAS (1u << 13)
#define RUN (1u << 14)

#define NO_OPERATION 0u
#define PRECHARGE_ALL (RAS | WE | 1u << 10)
#define REFRESH (RAS | CAS)
#define LOAD_MODE (RAS | CAS | WE | 2u << 4) /* a latency of 2, and bursts of one word */
#define POWER_UP_MICROSECONDS 200u
#define REFRESHES 8

#define WORDS ((volatile uint32_t *)HASHSOC_DRAM_ORIGIN)
#define PLACES (__builtin_ctz(HASHSOC_DRAM_SIZE / 4) + 1)

static void command(uint32_t code, uint32_t microseconds)
{
	HASHSOC_CSR_DRAM_SETUP = code;
	wait_cycles(microseconds * (HASHSOC_CLOCK_HZ / 1000000 + 1));
}

/* The first word, and each that is one address line away from it. */
static volatile uint32_t *place(int number)
{
	return WORDS + (1u << number >> 1);
}

/* Over all places, no two data lines carry the same bits. */
static uint32_t pattern(int number)
{
	return 0x9e3779b9u * (uint32_t)(number + 1);
}

/* Whole words first, and then one byte of each inverted, which tries the byte masks. */
static bool holds_patterns(uint32_t inverted)
{
	uint32_t wrong = 0;

	for (int number = 0; number < PLACES; number++) {
		const uint32_t value = pattern(number) ^ inverted;

		*place(number) = value;
		((volatile uint8_t *)place(number))[number % 4] = (uint8_t)(~value >> 8 * (number % 4));
	}
	hashsoc_invalidate_data_cache();
	for (int number = 0; number < PLACES; number++)
		wrong |= *place(number) ^ pattern(number) ^ inverted ^ 0xffu << 8 * (number % 4);
	return !wrong;
}

static bool passes_test(void)
{
	uint32_t saved[32];

	hashsoc_invalidate_data_cache();
	for (int number = 0; number < PLACES; number++)
		saved[number] = *place(number);

	const bool passes = holds_patterns(0) && holds_patterns(~0u);

	for (int number = 0; number < PLACES; number++)
		*place(number) = saved[number];
	return passes;
}

const char *hashsoc_dram_init(void)
{
	/* Where a loader has done this, the DRAM may hold this very program. */
	if (HASHSOC_CSR_DRAM_SETUP != RUN) {
		command(NO_OPERATION, POWER_UP_MICROSECONDS);
		command(PRECHARGE_ALL, 1);
		for (int turn = 0; turn < REFRESHES; turn++)
			command(REFRESH, 1);
		command(LOAD_MODE, 1);
		command(RUN, 1);
		if (HASHSOC_CSR_DRAM_SETUP != RUN)
			return "this firmware was built for gateware with DRAM";
		if (!passes_test()) {
			command(NO_OPERATION, 1);
			return "the DRAM failed its test, and is not used";
		}
	}
	hashsoc_dram_size = HASHSOC_DRAM_SIZE;
	return NULL;
}

#else

const char *hashsoc_dram_init(void)
{
	return NULL;
}

#endif
