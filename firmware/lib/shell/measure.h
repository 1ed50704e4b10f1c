/* One figure of the benchmark: the CPU's cycles around one call of the API. */
#ifndef HASHSOC_MEASURE_H
#define HASHSOC_MEASURE_H

#include <hashsoc/hashsoc.h>

#define HASHSOC_MAX_BENCH_BYTES 16384
#define HASHSOC_MAX_BENCH_OFFSET 7
#define HASHSOC_MAX_BENCH_BATCH 256

struct hashsoc_trial {
	const struct hashsoc_algorithm *algorithm;
	uint32_t size;
	uint32_t offset; /* of each message from an aligned address */
	uint32_t batch; /* messages in the call; 0 for a one-shot call */
	bool cold;
	bool hmac; /* with a prepared key */
};

struct hashsoc_measurement {
	uint64_t cycles;
	uint64_t build_cycles; /* for all jobs of a batch */
	_Alignas(4) uint8_t digest[HASHSOC_MAX_DIGEST_BYTES]; /* for a batch, a checksum of its digests */
};

/* Uses the work area. Returns the API's error. */
int hashsoc_measure(const struct hashsoc_trial *trial, enum hashsoc_engine engine,
		    struct hashsoc_measurement *measurement);

#endif
