/* The hardware engine: each call of the API as one job. */
#include "hardware.h"
#include "jobs.h"

#include <hashsoc/cache.h>
#include <hashsoc/driver.h>

_Static_assert(sizeof(struct hashsoc_job) == 32 && sizeof(struct hashsoc_segment) == 8, "the engine reads these");
#define PAST_COUNT(field) (offsetof(struct hashsoc_context, field) - offsetof(struct hashsoc_context, count))
_Static_assert(PAST_COUNT(state) == HASHSOC_CONTEXT_STATE, "and a context's state");
_Static_assert(PAST_COUNT(block) == HASHSOC_CONTEXT_WAITING, "and its waiting bytes");
_Static_assert(PAST_COUNT(control) == HASHSOC_CONTEXT_HEADER, "and its header");

#define MOST_EVICTED_JOBS 16 /* beyond this, emptying the whole cache is cheaper */

HASHSOC_INLINE int claim(void)
{
	return hashsoc_engine_matches() ? hashsoc_port_claim() : -ENODEV;
}

/* `work` in bytes says only whether sleeping pays, and when to give up. */
static inline size_t saturated(uint64_t work)
{
	return work < SIZE_MAX ? (size_t)work : SIZE_MAX;
}

HASHSOC_INLINE size_t size_of(const struct hashsoc_segment *segments, size_t count)
{
	uint64_t total = 0;

	for (size_t i = 0; i < count; i++)
		total += segments[i].size;
	return saturated(total);
}

/* Each of these two waits for a job, takes its output, and gives the engine up. */

static HOT_WAIT __attribute__((noinline)) int collect_from_queue(any_word *words, size_t size, size_t work)
{
	const any_word *const end = words + size / 4;
	int error = hashsoc_engine_wait(work);

	if (hashsoc_likely(!error)) {
		/* Four at a time, so that each read's latency hides behind the next. */
		for (const any_word *const fours_end = words + size / 16 * 4; hashsoc_likely(words != fours_end);) {
			uint32_t a = HASHSOC_CSR_HASH_RESULT, b = HASHSOC_CSR_HASH_RESULT;
			uint32_t c = HASHSOC_CSR_HASH_RESULT, d = HASHSOC_CSR_HASH_RESULT;

			*words++ = a;
			*words++ = b;
			*words++ = c;
			*words++ = d;
		}
		while (!hashsoc_likely(words == end))
			*words++ = HASHSOC_CSR_HASH_RESULT;
	}
	hashsoc_port_release();
	return error;
}

static HOT_WAIT __attribute__((noinline)) int collect_from_memory(void *output, size_t size, size_t work)
{
	int error = hashsoc_engine_wait(work);

	hashsoc_evict(output, size);
	hashsoc_port_release();
	return error;
}

/*
 * Runs a job that changes only its output. A digest of whole, aligned words comes through the result queue, which
 * leaves the caller's cache alone. All else is quicker by DMA.
 */
HASHSOC_INLINE int run(struct hashsoc_job job, uint32_t operation, size_t work)
{
	void *const output = job.output;
	const size_t size = job.output_bytes;
	const bool queued = hashsoc_likely(((uintptr_t)output | size) % 4 == 0 && size <= HASHSOC_MAX_DIGEST_BYTES);
	int error = claim();

	if (error)
		return error;
	job.output = queued ? NULL : output;
	hashsoc_engine_start(&job, operation);
	return queued ? collect_from_queue(output, size, work) : collect_from_memory(output, size, work);
}

/*
 * A job that saves its state in a context has three stages. It changes nothing there until it is committed, and after
 * that it reads nothing and cannot be stopped. So the CPU does its own part of the call while the engine ends its.
 */

HASHSOC_INLINE void start_saving(struct hashsoc_context *context, struct hashsoc_job job, uint32_t operation)
{
	job.control |= control_for(context, operation);
	job.state = &context->count;
	hashsoc_engine_start(&job, operation);
}

/* Evicting is cheap where it has just been done, so the dear first time is spent while the engine works. */
HASHSOC_INLINE struct hashsoc_lines evict_state(const struct hashsoc_context *context)
{
	const struct hashsoc_lines rivals = hashsoc_rivals_of(context->state, context->algorithm->state_bytes);

	hashsoc_load_lines(rivals);
	return rivals;
}

HASHSOC_INLINE int await_commitment(size_t work)
{
	int error = hashsoc_port_wait(work);
	uint32_t status;

	if (error) {
		hashsoc_engine_abort();
		return HASHSOC_CSR_HASH_COMPLETED ? 0 : error;
	}
	while ((status = HASHSOC_CSR_HASH_STATUS) == HASHSOC_STATUS_BUSY) {
	}
	hashsoc_barrier();
	return hashsoc_likely((status & HASHSOC_STATUS_ERROR_MASK) == 0) ? 0 : hashsoc_engine_poll();
}

HASHSOC_INLINE int finish_saving(struct hashsoc_context *context, struct hashsoc_lines rivals, int error)
{
	if (!hashsoc_likely(hashsoc_engine_idle_status() != HASHSOC_ERROR_TORN * HASHSOC_STATUS_ERROR)) {
		context->control = 0;
		context->phase = HASHSOC_CLOSED;
		error = -EIO;
	}
	hashsoc_load_lines(rivals);
	hashsoc_port_release();
	return error;
}

HOT_WHOLE int hashsoc_hardware_hash(const struct hashsoc_algorithm *algorithm, const void *data, size_t size,
				    void *digest)
{
	const struct hashsoc_job job = {
		.control = algorithm->control,
		.output_bytes = algorithm->digest_bytes,
		.source = data,
		.length = size,
		.output = digest,
	};

	return run(job, HASHSOC_JOB_HASH, size);
}

int hashsoc_hardware_hash_segments(const struct hashsoc_algorithm *algorithm, const struct hashsoc_segment *segments,
				   size_t count, void *digest)
{
	const struct hashsoc_job job = {
		.control = algorithm->control | HASHSOC_JOB_GATHER,
		.output_bytes = algorithm->digest_bytes,
		.source = segments,
		.length = count,
		.output = digest,
	};

	return run(job, HASHSOC_JOB_HASH, size_of(segments, count));
}

/* An update's start is a function of its own, so that its frame is made while the engine works. */
static HOT_PARTS __attribute__((noinline)) int finish_update(struct hashsoc_context *context, const uint8_t *data,
							     size_t size, size_t kept)
{
	const uint64_t count = context->count + (context->position + size);
	const struct hashsoc_lines rivals = hashsoc_rivals_of(context->state, context->algorithm->state_bytes);

	hashsoc_barrier();
	(void)*(volatile uint32_t *)rivals.first; /* as evict_state(), but updates read only the line with the count */
	if (hashsoc_likely(kept))
		hashsoc_load_lines(hashsoc_lines_of((uintptr_t)data + size, kept));

	const int error = await_commitment(size);

	if (hashsoc_likely(!error)) {
		context->count = count;
		note_absorbed(context, data + size, kept);
	}
	return finish_saving(context, rivals, error);
}

HOT_PARTS int hashsoc_hardware_update(struct hashsoc_context *context, const void *data, size_t size, size_t kept)
{
	const int error = claim();

	if (error)
		return error;
	start_saving(context, (struct hashsoc_job){.source = data, .length = size}, HASHSOC_JOB_ABSORB);
	return finish_update(context, data, size, kept);
}

int hashsoc_hardware_copy(struct hashsoc_context *context, const void *data, size_t size, void *copy)
{
	int error = claim();

	if (error)
		return error;
	start_saving(context, (struct hashsoc_job){.source = data, .length = size, .output = copy}, HASHSOC_JOB_COPY);
	error = finish_update(context, data, size, 0);
	hashsoc_evict(copy, size);
	return error;
}

HOT_CSHAKE int hashsoc_hardware_begin(struct hashsoc_context *context, const struct hashsoc_segment *segments,
				      size_t count)
{
	const struct hashsoc_job job = {.control = HASHSOC_JOB_GATHER, .source = segments, .length = count};
	int error = claim();

	if (error)
		return error;
	start_saving(context, job, HASHSOC_JOB_ABSORB);

	const size_t size = size_of(segments, count);
	const struct hashsoc_lines rivals = evict_state(context);

	if (hashsoc_likely((error = await_commitment(size)) == 0)) {
		context->count = size;
		context->control &= ~HASHSOC_CONTEXT_FRESH;
	}
	return finish_saving(context, rivals, error);
}

HOT_OUTPUT int hashsoc_hardware_squeeze(struct hashsoc_context *context, void *output, size_t size, const void *tail,
					size_t tail_bytes)
{
	const struct hashsoc_job job = {.output_bytes = size, .source = tail, .length = tail_bytes, .output = output};
	int error = claim();

	if (error)
		return error;
	start_saving(context, job, HASHSOC_JOB_SQUEEZE);

	const struct hashsoc_lines rivals = evict_state(context);
	const uint8_t position = position_after(context, size);

	if (hashsoc_likely((error = await_commitment(size)) == 0))
		note_squeezed(context, HASHSOC_HW, position);
	hashsoc_evict(output, size);
	return finish_saving(context, rivals, error);
}

HOT_REST int hashsoc_hardware_conclude(const struct hashsoc_context *context, const void *data, size_t size,
				       void *output, size_t output_bytes)
{
	return run(continuation_job(context, data, size, output, output_bytes), HASHSOC_JOB_CONTINUE, size + output_bytes);
}

HOT_KMAC int hashsoc_hardware_conclude_segments(const struct hashsoc_context *context,
						const struct hashsoc_segment *segments, size_t count, void *output,
						size_t output_bytes)
{
	struct hashsoc_job job = continuation_job(context, segments, count, output, output_bytes);

	job.control |= HASHSOC_JOB_GATHER;
	return run(job, HASHSOC_JOB_CONTINUE, saturated((uint64_t)size_of(segments, count) + output_bytes));
}

HOT_PARTS int hashsoc_hardware_final(struct hashsoc_context *context, void *digest)
{
	int error = run(continuation_job(context, NULL, 0, digest, context->digest_bytes), HASHSOC_JOB_CONTINUE, 0);

	if (hashsoc_likely(!error))
		note_closed(context);
	return error;
}

static inline size_t work_of_steps(const struct hashsoc_context *context, size_t steps, size_t more_bytes)
{
	return saturated((uint64_t)steps * (context->algorithm->block_bytes + more_bytes));
}

int hashsoc_hardware_iterate(const struct hashsoc_context *start, const void *prefix, size_t prefix_bytes,
			     const void *input, void *output, size_t value_bytes, size_t steps)
{
	const struct hashsoc_job job = iteration_job(start, prefix, prefix_bytes, input, output, value_bytes, steps);

	return run(job, HASHSOC_JOB_ITERATE, work_of_steps(start, steps, prefix_bytes));
}

HOT_WHOLE int hashsoc_hardware_hmac(const struct hashsoc_context *inner, const void *data, size_t size,
				    const struct hashsoc_context *outer, void *tag)
{
	return run(hmac_job(inner, data, size, outer, tag), HASHSOC_JOB_HMAC, size);
}

HOT_KDF int hashsoc_hardware_repeat_hmac(const struct hashsoc_hmac_key *key, const struct hashsoc_segment *segments,
					 size_t count, uint32_t iterations, void *tag)
{
	struct hashsoc_job job = hmac_job(&key->inner, segments, count, &key->outer, tag);
	const size_t loop = work_of_steps(&key->inner, iterations, key->inner.algorithm->block_bytes);

	job.control |= HASHSOC_JOB_GATHER;
	job.steps = iterations;
	return run(job, HASHSOC_JOB_HMAC, saturated((uint64_t)size_of(segments, count) + loop));
}

/* It is added up while the engine runs, so it costs no time. */
static size_t work_of(const struct hashsoc_job *jobs, size_t count)
{
	uint64_t work = 0;

	for (const struct hashsoc_job *job = jobs; job < jobs + count; job++) {
		const bool iterates = (job->control & HASHSOC_JOB_OPERATION_MASK) == HASHSOC_JOB_ITERATE;
		const size_t once = job->length + job->output_bytes;

		work += iterates ? saturated((uint64_t)job->steps * once) : once;
	}
	return saturated(work);
}

HOT int hashsoc_hardware_start_batch(const struct hashsoc_job *jobs, size_t count)
{
	const int error = claim();

	if (error)
		return error;
	hashsoc_barrier();
	HASHSOC_CSR_HASH_CHAIN_LENGTH = count;
	HASHSOC_CSR_HASH_CHAIN = (uintptr_t)jobs;
	return 0;
}

HOT int hashsoc_hardware_finish_batch(size_t work)
{
	const int error = hashsoc_engine_wait(work);

	hashsoc_port_release();
	return error;
}

HOT void hashsoc_hardware_reveal(const void *output, size_t size)
{
	hashsoc_evict(output, size);
}

int hashsoc_hardware_batch(const struct hashsoc_job *jobs, size_t count, size_t *completed)
{
	int error = hashsoc_hardware_start_batch(jobs, count);

	if (error)
		return error;
	error = hashsoc_engine_wait(work_of(jobs, count));
	*completed = HASHSOC_CSR_HASH_COMPLETED;
	hashsoc_port_release();
	if (count > MOST_EVICTED_JOBS) {
		hashsoc_invalidate_data_cache();
	} else {
		for (size_t i = 0; i < count; i++)
			hashsoc_evict(jobs[i].output, jobs[i].output_bytes);
	}
	return error;
}
