#include "harness.h"

#include <hashsoc/cpu.h>
#include <hashsoc/driver.h>

#define PASS_WORDS 256
#define AREA_WORDS 4096 /* four times the cache, so that every line misses */

static uint32_t ram[AREA_WORDS];

TASK(hash)
{
	return TIME(hashsoc_hash(call.algorithm, call.engine, IN(0), call.out));
}

static __attribute__((noinline)) void load(volatile uint32_t *words)
{
#pragma GCC unroll 8
	for (size_t i = 0; i < PASS_WORDS; i++)
		(void)words[i];
}

static __attribute__((noinline)) void store(volatile uint32_t *words)
{
#pragma GCC unroll 8
	for (size_t i = 0; i < PASS_WORDS; i++)
		words[i] = 0;
}

/*
 * The CPU makes passes for as long as the engine hashes or, with no algorithm, over the whole area. The numbers say
 * whether it stores, whether in DRAM, and whether the figure is the cycles of a pass or of all.
 */
static __attribute__((noinline)) int32_t loop_beside(const struct call call)
{
	void (*const pass)(volatile uint32_t *) = call.numbers[0] ? store : load;
	uint32_t *const area = call.numbers[1] ? (uint32_t *)(HASHSOC_DRAM_ORIGIN + HASHSOC_DRAM_SIZE / 4 * 3) : ram;
	struct hashsoc_job job;
	int32_t passes = 0;

	hashsoc_invalidate_data_cache();
	if (call.algorithm) {
		CHECK(hashsoc_job_init(&job, call.algorithm, IN(0), call.out));
		hashsoc_engine_start(&job, HASHSOC_JOB_HASH);
	}

	const int32_t cycles = TIME(({
		do
			pass(area + passes++ * PASS_WORDS % AREA_WORDS);
		while (call.algorithm ? HASHSOC_CSR_HASH_STATUS & HASHSOC_STATUS_BUSY : passes < AREA_WORDS / PASS_WORDS);
		0;
	}));

	hashsoc_invalidate_data_cache();
	return call.numbers[2] ? cycles / passes : cycles;
}

TASK(sharing)
{
	return loop_beside(call);
}
