/* A job that reads the flash must finish while the CPU stores to DRAM without a pause, and not time out. */
#include <hashsoc/algorithms.h>
#include <hashsoc/driver.h>

#define WORDS 16384 /* which take twice as long as the engine's watchdog waits */

int main(void)
{
	volatile uint32_t *const words = (uint32_t *)HASHSOC_DRAM_ORIGIN;
	static uint8_t digest[32];
	struct hashsoc_job job;

	if (hashsoc_job_init(&job, &hashsoc_sha256, (void *)HASHSOC_SPIFLASH_ORIGIN, 4096, digest))
		return 1;
	hashsoc_engine_start(&job, HASHSOC_JOB_HASH);
#pragma GCC unroll 8
	for (size_t i = 0; i < WORDS; i++)
		words[i] = 0;
	return (int)HASHSOC_CSR_HASH_STATUS;
}
