#include "measure.h"

#include "commands.h"

#include <hashsoc/cpu.h>
#include <string.h>

#define KEY_BYTES 32
#define JOB_BYTES sizeof(struct hashsoc_job)

_Static_assert(HASHSOC_MAX_BENCH_BATCH * JOB_BYTES <= HASHSOC_MAX_BENCH_BYTES &&
		       HASHSOC_MAX_BENCH_BYTES + 8 + HASHSOC_MAX_DIGEST_BYTES <= HASHSOC_WORK_BYTES,
	       "jobs, messages and digests live in the work area");

static inline void empty_caches(void)
{
	hashsoc_invalidate_data_cache();
	(void)*(volatile const char *)hashsoc_os_name; /* a load waits until that is done */
	hashsoc_invalidate_instruction_cache();
}

/*
 * Sets `cycles` to what `call` takes. Warm, it is the second run of the same instructions. This is a macro so that only
 * the call and the passing of its arguments lie between the two readings.
 */
#define TIME(cycles, cold, call)                                          \
	do {                                                              \
		hashsoc_measure_begin();                                  \
		for (volatile int runs = (cold) ? 1 : 2; runs; runs--) { \
			if (cold)                                         \
				empty_caches();                           \
			const uint32_t start = hashsoc_cycles();          \
			call;                                             \
			cycles = hashsoc_cycles() - start;                \
		}                                                         \
		hashsoc_measure_end();                                    \
	} while (0)

static int measure_one(const struct hashsoc_trial *trial, enum hashsoc_engine engine,
		       struct hashsoc_measurement *measurement)
{
	const struct hashsoc_algorithm *const algorithm = trial->algorithm;
	uint8_t *const message = (uint8_t *)hashsoc_work_area + trial->offset, *const digest = measurement->digest;
	const size_t size = trial->size;
	uint32_t cycles = 0;
	int error = 0;

	hashsoc_fill(message, size > KEY_BYTES ? size : KEY_BYTES);
	if (trial->hmac) {
		struct hashsoc_hmac_key key;

		if ((error = hashsoc_hmac_prepare(&key, algorithm, engine, message, KEY_BYTES)))
			return error;
		TIME(cycles, trial->cold, error = hashsoc_hmac(&key, message, size, digest));
	} else {
		TIME(cycles, trial->cold, error = hashsoc_hash(algorithm, engine, message, size, digest));
	}
	measurement->cycles = cycles;
	return error;
}

/*
 * A large batch is larger than a board's RAM. So its messages overlap each other and the jobs, which are only read
 * too. The digests have the rest of the work area, and wrap around if they outgrow it.
 */
static int measure_batch(const struct hashsoc_trial *trial, enum hashsoc_engine engine,
			 struct hashsoc_measurement *measurement)
{
	const struct hashsoc_algorithm *const algorithm = trial->algorithm;
	const size_t count = trial->batch, size = trial->size, digest_bytes = algorithm->digest_bytes;
	const size_t reach = count * JOB_BYTES + size;
	const size_t input_bytes = (reach < HASHSOC_MAX_BENCH_BYTES ? reach + 7 : HASHSOC_MAX_BENCH_BYTES) / 8 * 8 + 8;
	const size_t slot_bytes = (digest_bytes + 7) / 8 * 8, room = (HASHSOC_WORK_BYTES - input_bytes) / slot_bytes;
	const size_t slots = count < room ? count : room;
	struct hashsoc_job *const jobs = hashsoc_work_area;
	uint8_t *const area = hashsoc_work_area, *const digests = area + input_bytes;
	const uint8_t *const first_message = area + trial->offset;
	const uint8_t *const last_message = first_message + HASHSOC_MAX_BENCH_BYTES - size;
	uint32_t cycles = 0;
	int error = 0;

	hashsoc_fill(area, input_bytes);
	memset(digests, engine, slots * slot_bytes);
	TIME(cycles, trial->cold, {
		const uint8_t *message = first_message;
		uint8_t *digest = digests;

		for (struct hashsoc_job *job = jobs; job < jobs + count; job++) {
			hashsoc_job_init(job, algorithm, message, size, digest); /* a bad job would stop the batch */
			if ((message += JOB_BYTES) > last_message)
				message = first_message;
			if ((digest += slot_bytes) == digests + slots * slot_bytes)
				digest = digests;
		}
	});
	measurement->build_cycles = cycles;
	TIME(cycles, trial->cold, error = hashsoc_batch(engine, jobs, count, NULL));
	measurement->cycles = cycles;

	/* The factor is odd, so a change in any one digest changes the checksum. */
	memset(measurement->digest, 0, digest_bytes);
	for (const uint8_t *digest = digests; digest < digests + slots * slot_bytes; digest += slot_bytes) {
		for (size_t i = 0; i < digest_bytes; i++)
			measurement->digest[i] = (uint8_t)(5 * measurement->digest[i] + digest[i]);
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
