/* The CPU's loops beside a hash. Each line is the cycles a byte of the loop and of the hash; see sharing.py. */
#include <assert.h>
#include <hashsoc/algorithms.h>
#include <hashsoc/cpu.h>
#include <hashsoc/driver.h>
#include <stdio.h>
#include <string.h>

#define MESSAGE_BYTES 65536
#define PASS_WORDS 256
#define AREA_WORDS 4096 /* four times the cache, so that every line misses */
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static uint32_t ram[AREA_WORDS];
static uint32_t *const dram = (uint32_t *)(HASHSOC_DRAM_ORIGIN + HASHSOC_DRAM_SIZE / 2);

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

/* Runs passes for as long as the engine works, but at least over the whole area. */
static void measure(void (*pass)(volatile uint32_t *), uint32_t *area, const struct hashsoc_job *job)
{
	uint32_t passes = 0;

	hashsoc_invalidate_data_cache();
	if (job)
		hashsoc_engine_start(job, false);

	const uint32_t start = hashsoc_cycles();

	do
		pass(area + passes++ * PASS_WORDS % AREA_WORDS);
	while (job ? HASHSOC_CSR_HASH_STATUS & HASHSOC_STATUS_BUSY : passes < AREA_WORDS / PASS_WORDS);

	const uint32_t cycles = hashsoc_cycles() - start;

	printf("%f %f\n", (double)cycles / (passes * 4 * PASS_WORDS), job ? (double)cycles / MESSAGE_BYTES : 0);
}

static void measure_beside(const struct hashsoc_algorithm *algorithm, uintptr_t message)
{
	void (*const loops[])(volatile uint32_t *) = {load, store, store};
	uint32_t *const areas[] = {dram, dram, ram};
	uint8_t right[32], digest[32];
	struct hashsoc_job job;

	assert(!algorithm || !hashsoc_hash(algorithm, HASHSOC_HW, (void *)message, MESSAGE_BYTES, right));
	assert(!algorithm || !hashsoc_job_init(&job, algorithm, (void *)message, MESSAGE_BYTES, digest));
	for (size_t i = 0; i < COUNT(loops); i++) {
		memset(digest, 0, sizeof(digest));
		measure(loops[i], areas[i], algorithm ? &job : NULL);
		hashsoc_invalidate_data_cache();
		assert(!algorithm || !memcmp(digest, right, sizeof(digest)));
	}
}

int main(void)
{
	measure_beside(NULL, 0);
	measure_beside(&hashsoc_sha256, HASHSOC_DRAM_ORIGIN);
	measure_beside(&hashsoc_sha3_256, HASHSOC_DRAM_ORIGIN);
	measure_beside(&hashsoc_sha256, HASHSOC_SPIFLASH_ORIGIN);
	return 0;
}
