/* One figure of the benchmark: the CPU's cycles around the calls of the API that do one task. */
#ifndef HASHSOC_MEASURE_H
#define HASHSOC_MEASURE_H

#include "commands.h"

#define HASHSOC_MAX_BENCH_OFFSET 7
#define HASHSOC_MAX_BENCH_BATCH (8192 / sizeof(struct hashsoc_job))
#define HASHSOC_MAX_BENCH_SQUEEZE 8192
#define HASHSOC_MAX_BENCH_STEPS 10000

/* A count of 0 leaves its method out. With none, the trial is a one-shot call. */
struct hashsoc_trial {
	const struct hashsoc_algorithm *algorithm;
	const uint8_t *message; /* set by hashsoc_choose_message() */
	const uint8_t *source; /* the DRAM or the flash, whose contents are the message; NULL for RAM */
	size_t source_bytes;
	uint32_t size;
	uint32_t offset; /* of each message from an aligned address */
	uint32_t batch; /* jobs in the call */
	uint32_t update; /* bytes in each update */
	uint32_t squeeze; /* bytes in each squeeze; the size is then the output's */
	uint32_t steps; /* of each chain; the size is then the prefix's and the value's together */
	uint32_t value; /* the most bytes of a chain's value */
	bool cold;
	enum hashsoc_construction construction; /* with the key or the customisation prepared */
};

struct hashsoc_measurement {
	uint64_t cycles;
	uint64_t build_cycles; /* for all jobs of a batch */
	_Alignas(8) uint8_t digest[HASHSOC_MAX_DIGEST_BYTES]; /* for many outputs, a checksum of them */
};

/* The largest size that the trial's memory holds. */
uint32_t hashsoc_max_bench_bytes(const struct hashsoc_trial *trial);

/* Finds or makes a message of the trial's size that does not change while it is measured. */
void hashsoc_choose_message(struct hashsoc_trial *trial);

/* Uses the work area. Returns the API's error. */
int hashsoc_measure(const struct hashsoc_trial *trial, enum hashsoc_engine engine,
		    struct hashsoc_measurement *measurement);

#endif
