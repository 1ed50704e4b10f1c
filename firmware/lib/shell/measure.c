#include "measure.h"

#include "commands.h"

#include <hashsoc/cpu.h>
#include <string.h>

#define KEY_BYTES 32

_Static_assert(HASHSOC_MAX_BENCH_BYTES + HASHSOC_MAX_BENCH_OFFSET <= HASHSOC_SAMPLE_BYTES, "messages lie in it");
_Static_assert(HASHSOC_MAX_BENCH_BATCH * sizeof(struct hashsoc_job) + HASHSOC_MAX_DIGEST_BYTES <= HASHSOC_WORK_BYTES,
	       "jobs and digests lie in the work area");

static inline void empty_caches(void)
{
	hashsoc_invalidate_data_cache();
	(void)*(volatile const char *)hashsoc_os_name; /* a load waits until that is done */
	hashsoc_invalidate_instruction_cache();
}

/*
 * Sets `cycles` to what `call` takes. Warm, it is the second run of the same instructions. This is a macro so that only
 * the call and the passing of its arguments lie between two readings. The slower, wide readings count their wraps.
 */
#define TIME(cycles, cold, call)                                                                \
	do {                                                                                    \
		hashsoc_measure_begin();                                                        \
		for (volatile int runs = (cold) ? 1 : 2; runs; runs--) {                        \
			const uint64_t before = hashsoc_cycles_64();                            \
			if (cold)                                                               \
				empty_caches();                                                 \
			const uint32_t start = hashsoc_cycles();                                \
			call;                                                                   \
			const uint32_t span = hashsoc_cycles() - start;                         \
			cycles = ((hashsoc_cycles_64() - before - span) >> 32 << 32) + span;    \
		}                                                                               \
		hashsoc_measure_end();                                                          \
	} while (0)

static int measure_one(const struct hashsoc_trial *trial, enum hashsoc_engine engine,
		       struct hashsoc_measurement *measurement)
{
	const struct hashsoc_algorithm *const algorithm = trial->algorithm;
	const uint8_t *const message = HASHSOC_SAMPLE + trial->offset;
	uint8_t *const digest = measurement->digest;
	const size_t size = trial->size;
	struct hashsoc_hmac_key *const key = hashsoc_work_area;
	int error = 0;

	if (!trial->hmac)
		TIME(measurement->cycles, trial->cold, error = hashsoc_hash(algorithm, engine, message, size, digest));
	else if (!(error = hashsoc_hmac_prepare(key, algorithm, engine, HASHSOC_SAMPLE, KEY_BYTES)))
		TIME(measurement->cycles, trial->cold, error = hashsoc_hmac(key, message, size, digest));
	return error;
}

/* A large batch is larger than a board's RAM, so its messages wrap around, and so do its digests in `room` bytes. */
static void build_jobs(const struct hashsoc_trial *trial, struct hashsoc_job *jobs, uint8_t *digests, size_t room)
{
	const struct hashsoc_algorithm *const algorithm = trial->algorithm;
	const size_t size = trial->size, stride = (size + 7) / 8 * 8, digest_bytes = algorithm->digest_bytes;
	const uint8_t *const messages = HASHSOC_SAMPLE + trial->offset;
	size_t message = 0, digest = 0;

	for (struct hashsoc_job *job = jobs, *const end = jobs + trial->batch; job < end; job++) {
		hashsoc_job_init(job, algorithm, messages + message, size, digests + digest); /* or the batch fails */
		if ((message += stride) > HASHSOC_MAX_BENCH_BYTES - size)
			message = 0;
		if ((digest += digest_bytes) == room)
			digest = 0;
	}
}

static int measure_batch(const struct hashsoc_trial *trial, enum hashsoc_engine engine,
			 struct hashsoc_measurement *measurement)
{
	const size_t count = trial->batch, digest_bytes = trial->algorithm->digest_bytes;
	struct hashsoc_job *const jobs = hashsoc_work_area;
	uint8_t *const digests = (uint8_t *)(jobs + count), *const checksum = measurement->digest;
	const size_t fit = (HASHSOC_WORK_BYTES - count * sizeof(*jobs)) / digest_bytes;
	const size_t room = (count < fit ? count : fit) * digest_bytes;
	int error = 0;

	memset(digests, engine, room);
	TIME(measurement->build_cycles, trial->cold, build_jobs(trial, jobs, digests, room));
	TIME(measurement->cycles, trial->cold, error = hashsoc_batch(engine, jobs, count, NULL));

	/* The factor is odd, so a change in any one digest changes the checksum. */
	memset(checksum, 0, digest_bytes);
	for (const uint8_t *digest = digests; digest < digests + room; digest += digest_bytes) {
		for (size_t i = 0; i < digest_bytes; i++)
			checksum[i] = (uint8_t)(5 * checksum[i] + digest[i]);
	}
	return error;
}

int hashsoc_measure(const struct hashsoc_trial *trial, enum hashsoc_engine engine,
		    struct hashsoc_measurement *measurement)
{
	/* An engine that writes no digest must not match the other. */
	memset(measurement->digest, engine, sizeof(measurement->digest));
	return (trial->batch ? measure_batch : measure_one)(trial, engine, measurement);
}
