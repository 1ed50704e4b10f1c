/* The hardware engine: each call of the API as a job. */
#include "engines.h"

#include <hashsoc/cpu.h>
#include <hashsoc/driver.h>
#include <string.h>

_Static_assert(sizeof(struct hashsoc_job) == 32 && sizeof(struct hashsoc_segment) == 8, "the engine reads these");
_Static_assert(HASHSOC_MAX_STATE_BYTES <= HASHSOC_RESULT_BYTES, "a state must fit the result queue");

#define WHOLE_MESSAGE (HASHSOC_JOB_BEGINS | HASHSOC_JOB_ENDS)

typedef uint32_t __attribute__((may_alias)) any_word;

/* Any size, to any address. */
static __attribute__((noinline)) int read_and_release(uint8_t *result, size_t size)
{
	if ((uintptr_t)result % 4 == 0) {
		for (; size >= 4; size -= 4, result += 4)
			*(any_word *)result = HASHSOC_CSR_HASH_RESULT;
	}
	for (; size >= 4; size -= 4, result += 4) {
		uint32_t word = HASHSOC_CSR_HASH_RESULT;

		result[0] = (uint8_t)word;
		result[1] = (uint8_t)(word >> 8);
		result[2] = (uint8_t)(word >> 16);
		result[3] = (uint8_t)(word >> 24);
	}
	for (uint32_t word = size ? HASHSOC_CSR_HASH_RESULT : 0; size; size--, word >>= 8)
		*result++ = (uint8_t)word;
	hashsoc_port_release();
	return 0;
}

/* Takes the result, unless there was an error, and gives the engine up. Its calls are tail calls, and need no stack. */
HASHSOC_INLINE int finish(int error, void *result, size_t size)
{
	any_word *words = result;

	if (hashsoc_likely(!error)) {
		/* Four at a time, so that each read's latency hides behind the next. */
		for (bool aligned = (uintptr_t)result % 4 == 0; hashsoc_likely(aligned && size >= 16); size -= 16) {
			uint32_t a = HASHSOC_CSR_HASH_RESULT, b = HASHSOC_CSR_HASH_RESULT;
			uint32_t c = HASHSOC_CSR_HASH_RESULT, d = HASHSOC_CSR_HASH_RESULT;

			*words++ = a;
			*words++ = b;
			*words++ = c;
			*words++ = d;
		}
		if (!hashsoc_likely(size == 0))
			return read_and_release((uint8_t *)words, size);
	}
	hashsoc_port_release();
	return error;
}

HASHSOC_INLINE int claim(void)
{
	return hashsoc_engine_matches() ? hashsoc_port_claim() : -ENODEV;
}

/* Runs a job of about `work` bytes, and takes what it leaves in the result queue. */
HASHSOC_INLINE int run(const struct hashsoc_job *job, size_t work, void *result, size_t result_bytes)
{
	int error = claim();

	if (error)
		return error;
	hashsoc_engine_start(job);
	error = hashsoc_engine_wait(work);
	if (job->output)
		hashsoc_invalidate_data_cache();
	return finish(error, result, result_bytes);
}

int hashsoc_hardware_hash(const struct hashsoc_algorithm *algorithm, const void *data, size_t size, void *digest)
{
	const struct hashsoc_job job = {
		.control = algorithm->control | WHOLE_MESSAGE,
		.output_bytes = algorithm->digest_bytes,
		.source = data,
		.length = size,
	};

	return run(&job, size, digest, job.output_bytes);
}

static int run_any(const struct hashsoc_job *job, size_t work, void *result, size_t result_bytes)
{
	return run(job, work, result, result_bytes);
}

static int hash_segments(const struct hashsoc_algorithm *algorithm, const struct hashsoc_segment *segments,
			 size_t count, size_t total, void *digest)
{
	const struct hashsoc_job job = {
		.control = algorithm->control | WHOLE_MESSAGE | HASHSOC_JOB_GATHER,
		.output_bytes = algorithm->digest_bytes,
		.source = segments,
		.length = count,
	};

	return run_any(&job, total, digest, job.output_bytes);
}

/* A job that goes on with the context's message: its waiting bytes, then `data`. It may refer to `segments`. */
HASHSOC_INLINE struct hashsoc_job resume(const struct hashsoc_context *context, const void *data, size_t size,
					 struct hashsoc_segment segments[2])
{
	struct hashsoc_job job = {
		.control = context->algorithm->control % HASHSOC_JOB_PARAMETER +
			   parameter_of(context) * HASHSOC_JOB_PARAMETER,
		.source = data,
		.length = size,
		.state = &context->count,
	};

	if (context->count == 0)
		job.control |= HASHSOC_JOB_BEGINS;
	if (context->position) {
		segments[0] = (struct hashsoc_segment){context->block, context->position};
		segments[1] = (struct hashsoc_segment){data, size};
		job.control |= HASHSOC_JOB_GATHER;
		job.source = segments;
		job.length = 2;
	}
	return job;
}

static int absorb(struct hashsoc_context *context, const void *data, size_t size)
{
	struct hashsoc_segment segments[2];
	struct hashsoc_job job = resume(context, data, size, segments);

	job.control |= HASHSOC_JOB_SAVE;
	return run_any(&job, size, context->state, context->algorithm->state_bytes);
}

static int conclude(const struct hashsoc_context *context, const void *data, size_t size, void *output,
		    size_t output_bytes)
{
	struct hashsoc_segment segments[2];
	struct hashsoc_job job = resume(context, data, size, segments);
	/* Past the queue's size, DMA is worth the loss of the data cache. */
	const bool queued = output_bytes <= HASHSOC_RESULT_BYTES;

	job.control |= HASHSOC_JOB_ENDS;
	job.output_bytes = output_bytes;
	job.output = queued ? NULL : output;
	return run(&job, size + output_bytes, output, queued ? output_bytes : 0);
}

/*
 * The inner digest goes from one job to the next by DMA. The CPU never reads it and overwrites all of it, so the data
 * cache stays valid.
 */
static int conclude_nested(const struct hashsoc_context *inner, const void *data, size_t size,
			   const struct hashsoc_context *outer, void *digest)
{
	const size_t digest_bytes = outer->digest_bytes;
	digest_buffer between;
	struct hashsoc_segment segments[2][2];
	struct hashsoc_job job = resume(inner, data, size, segments[0]);
	int error = claim();

	if (error)
		return error;
	job.control |= HASHSOC_JOB_ENDS;
	job.output_bytes = digest_bytes;
	job.output = between;
	hashsoc_engine_start(&job);
	job = resume(outer, between, digest_bytes, segments[1]);
	job.output_bytes = digest_bytes;
	hashsoc_engine_load(&job);
	error = hashsoc_engine_wait(size);
	if (!error) {
		HASHSOC_CSR_HASH_CONTROL = job.control | HASHSOC_JOB_ENDS;
		error = hashsoc_engine_poll();
	}
	for (volatile uint64_t *word = between; word < between + (digest_bytes + 7) / 8; word++)
		*word = 0;
	return finish(error, digest, digest_bytes);
}

/* A sponge's state starts with its block of output. */
static int run_to_block(struct hashsoc_context *context, const struct hashsoc_job *job)
{
	int error = run_any(job, job->output_bytes, context->state, context->algorithm->state_bytes);

	memcpy(context->block, context->state, context->algorithm->block_bytes);
	return error;
}

static int begin_squeezing(struct hashsoc_context *context)
{
	struct hashsoc_segment segments[2];
	struct hashsoc_job job = resume(context, NULL, 0, segments);

	job.control |= HASHSOC_JOB_ENDS | HASHSOC_JOB_SAVE;
	return run_to_block(context, &job);
}

/* Absorbing a block of zeros is the same as moving on to the next block of output. */
static int squeeze_blocks(struct hashsoc_context *context, void *output, size_t size)
{
	const struct hashsoc_job job = {
		.control = context->algorithm->control | HASHSOC_JOB_SAVE,
		.output_bytes = size,
		.source = memset(context->block, 0, context->algorithm->block_bytes),
		.length = context->algorithm->block_bytes,
		.output = size ? output : NULL,
		.state = &context->count,
	};

	return run_to_block(context, &job);
}

/* It is added up while the engine runs, so it costs no time. */
static size_t work_of(const struct hashsoc_job *jobs, size_t count)
{
	uint64_t work = 0;

	for (size_t i = 0; i < count; i++)
		work += jobs[i].length + jobs[i].output_bytes;
	return work < SIZE_MAX ? (size_t)work : SIZE_MAX;
}

int hashsoc_hardware_batch(const struct hashsoc_job *jobs, size_t count, size_t *completed)
{
	int error = claim();

	if (error)
		return error;
	hashsoc_barrier();
	HASHSOC_CSR_HASH_CHAIN_LENGTH = count;
	HASHSOC_CSR_HASH_CHAIN = (uintptr_t)jobs;
	error = hashsoc_engine_wait(work_of(jobs, count));
	*completed = HASHSOC_CSR_HASH_COMPLETED;
	hashsoc_port_release();
	hashsoc_invalidate_data_cache();
	return error;
}

const struct hashsoc_engine_calls hashsoc_hardware_calls = {
	hash_segments, absorb, conclude, conclude_nested, begin_squeezing, squeeze_blocks,
};
