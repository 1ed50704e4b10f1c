#include "measure.h"

#include <hashsoc/cpu.h>
#include <hashsoc/spare_ram.h>
#include <string.h>

#define KEY_BYTES 32
#define SEED_BYTES 34 /* what ML-KEM absorbs before it squeezes */
#define BATCH_SPAN (HASHSOC_SAMPLE_BYTES - 8) /* in which a batch's messages wrap around */

_Static_assert(HASHSOC_MAX_BENCH_SQUEEZE <= HASHSOC_WORK_BYTES, "output lies in the work area");
_Static_assert(HASHSOC_MAX_BENCH_BATCH * sizeof(struct hashsoc_job) + HASHSOC_MAX_DIGEST_BYTES <= HASHSOC_WORK_BYTES,
	       "jobs and digests lie in the work area");

/* A trial on one engine. */
struct run {
	struct hashsoc_trial trial;
	enum hashsoc_engine engine;
	uint8_t *outputs; /* one after another, and from the start again after `room` bytes */
	size_t output_bytes, room;
	union {
		struct hashsoc_context context;
		struct hashsoc_hmac_key key;
		struct hashsoc_cshake start;
	};
};

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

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

static int hash_in_parts(struct run *run)
{
	const size_t part = run->trial.update;
	const uint8_t *data = run->trial.message;
	size_t left = run->trial.size;
	int error = hashsoc_init(&run->context, run->trial.algorithm, run->engine);

	for (; !error && left > part; left -= part, data += part)
		error = hashsoc_update(&run->context, data, part);
	if (error || (error = hashsoc_update(&run->context, data, left)))
		return error;
	return hashsoc_final(&run->context, run->outputs);
}

static int squeeze_in_parts(struct run *run)
{
	const size_t part = run->output_bytes;
	uint8_t *output = run->outputs, *const end = output + run->room;
	size_t left = run->trial.size;
	int error = hashsoc_init(&run->context, run->trial.algorithm, run->engine);

	if (!error)
		error = hashsoc_update(&run->context, run->trial.message, SEED_BYTES);
	for (; !error && left > part; left -= part) {
		error = hashsoc_squeeze(&run->context, output, part);
		if ((output += part) == end)
			output = run->outputs;
	}
	return error ? error : hashsoc_squeeze(&run->context, output, left);
}

static int hash_from_start(struct run *run)
{
	if (run->trial.construction == HASHSOC_KMAC)
		return hashsoc_kmac_continue(&run->start, run->trial.message, run->trial.size, run->outputs, run->output_bytes);

	struct hashsoc_cshake context = run->start;

	return hashsoc_cshake_update(&context, run->trial.message, run->trial.size) ?:
		       hashsoc_cshake_squeeze(&context, run->outputs, run->output_bytes);
}

static int iterate(struct run *run)
{
	return hashsoc_iterate(&run->context, run->trial.message, run->trial.size - run->output_bytes, run->outputs,
			       run->output_bytes, run->trial.steps);
}

/* A large batch is larger than a board's RAM, so its messages wrap around. A job that is refused fails the batch. */
static int build_jobs(struct run *run)
{
	const struct hashsoc_algorithm *const algorithm = run->trial.algorithm;
	const size_t size = run->trial.size, stride = (size + 7) / 8 * 8, steps = run->trial.steps;
	const size_t output_bytes = run->output_bytes;
	const uint8_t *const first = run->trial.message, *const last = first + (size < BATCH_SPAN ? BATCH_SPAN - size : 0);
	const uint8_t *message = first;
	uint8_t *const outputs = run->outputs, *const outputs_end = outputs + run->room, *output = outputs;

	for (struct hashsoc_job *job = hashsoc_work_area, *const end = job + run->trial.batch; job != end; job++) {
		if (__builtin_expect(steps != 0, 0))
			hashsoc_job_iterate(job, &run->context, message, size - output_bytes, message, output,
					    output_bytes, steps);
		else
			hashsoc_job_init(job, algorithm, message, size, output);
		if ((message += stride) > last)
			message = first;
		if ((output += output_bytes) == outputs_end)
			output = outputs;
	}
	return 0;
}

static int run_batch(struct run *run)
{
	return hashsoc_batch(run->engine, hashsoc_work_area, run->trial.batch, NULL);
}

static __attribute__((noipa)) int time_task(int (*task)(struct run *), struct run *run, uint64_t *cycles)
{
	const bool cold = run->trial.cold;
	int error = 0;

	TIME(*cycles, cold, error = task(run));
	return error;
}

/* The shortest calls are timed with no call of ours around them. */
static __attribute__((noinline)) int time_one_shot(struct run *run, uint64_t *cycles)
{
	const struct hashsoc_algorithm *const algorithm = run->trial.algorithm;
	const enum hashsoc_engine engine = run->engine;
	const uint8_t *const message = run->trial.message;
	uint8_t *const digest = run->outputs;
	const size_t size = run->trial.size;
	const bool cold = run->trial.cold;
	int error = 0;

	if (run->trial.construction == HASHSOC_PLAIN)
		TIME(*cycles, cold, error = hashsoc_hash(algorithm, engine, message, size, digest));
	else if (!(error = hashsoc_hmac_prepare(&run->key, algorithm, engine, HASHSOC_SAMPLE, KEY_BYTES)))
		TIME(*cycles, cold, error = hashsoc_hmac(&run->key, message, size, digest));
	return error;
}

int hashsoc_measure(const struct hashsoc_trial *trial, enum hashsoc_engine engine,
		    struct hashsoc_measurement *measurement)
{
	const size_t jobs_bytes = trial->batch * sizeof(struct hashsoc_job);
	struct run run = {*trial, engine, (uint8_t *)hashsoc_work_area + jobs_bytes, trial->algorithm->digest_bytes, 0, {}};
	size_t written;
	int error = hashsoc_init(&run.context, trial->algorithm, engine);

	if (trial->squeeze)
		run.output_bytes = trial->squeeze;
	else if (trial->steps)
		run.output_bytes = least(least(run.output_bytes, trial->value), trial->size);
	run.room = (HASHSOC_WORK_BYTES - jobs_bytes) / run.output_bytes * run.output_bytes;
	written = least(run.room, trial->squeeze ? trial->size : (trial->batch ? trial->batch : 1) * run.output_bytes);

	/* An engine that writes nothing must not match the other. */
	memset(run.outputs, engine, written);
	if (error)
		return error;
	if (trial->batch) {
		time_task(build_jobs, &run, &measurement->build_cycles);
		error = time_task(run_batch, &run, &measurement->cycles);
	} else if (trial->steps) {
		memcpy(run.outputs, trial->message, written);
		error = time_task(iterate, &run, &measurement->cycles);
	} else if (trial->update || trial->squeeze) {
		error = time_task(trial->update ? hash_in_parts : squeeze_in_parts, &run, &measurement->cycles);
	} else if (trial->construction == HASHSOC_KMAC || trial->construction == HASHSOC_CSHAKE) {
		/* The sample is KMAC's key, or cSHAKE's name. */
		error = (trial->construction == HASHSOC_KMAC ? hashsoc_kmac_init : hashsoc_cshake_init)(
			&run.start, trial->algorithm, engine, HASHSOC_SAMPLE, KEY_BYTES, NULL, 0);
		if (!error)
			error = time_task(hash_from_start, &run, &measurement->cycles);
	} else {
		error = time_one_shot(&run, &measurement->cycles);
	}

	/* The factor is odd, so a change in any one byte changes the checksum. */
	memset(measurement->digest, 0, sizeof(measurement->digest));
	for (size_t i = 0; i < written; i++) {
		uint8_t *const sum = &measurement->digest[i % sizeof(measurement->digest)];

		*sum = (uint8_t)(5 * *sum + run.outputs[i]);
	}
	return error;
}

/* A message is the firmware's own code and constants or, where it is longer than those, a pattern in spare RAM. */
static size_t constant_bytes(void)
{
	return (size_t)(hashsoc_constants_end - HASHSOC_SAMPLE);
}

uint32_t hashsoc_max_bench_bytes(const struct hashsoc_trial *trial)
{
	size_t spare_bytes;

	if (trial->source)
		return (uint32_t)trial->source_bytes - trial->offset;
	hashsoc_spare_ram(&spare_bytes);
	return (uint32_t)(spare_bytes > constant_bytes() ? spare_bytes : constant_bytes()) - (HASHSOC_MAX_BENCH_OFFSET + 1);
}

void hashsoc_choose_message(struct hashsoc_trial *trial)
{
	const size_t needed = trial->offset + trial->size;

	trial->message = (trial->source ? trial->source : HASHSOC_SAMPLE) + trial->offset;
	if (!trial->source && needed > constant_bytes() && !trial->squeeze) {
		size_t spare_bytes;
		uint32_t *const spare = hashsoc_spare_ram(&spare_bytes);

		for (uint32_t i = 0; 4 * i < needed; i++)
			spare[i] = i * 0x9e3779b1u;
		trial->message = (const uint8_t *)spare + trial->offset;
	}
}
