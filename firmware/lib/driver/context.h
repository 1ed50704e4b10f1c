/*
 * A context's fields, as both engines keep them, and what it notes once an engine has done its part of a call. It is
 * inline, so that the hardware's calls need no stack frame around them.
 */
#ifndef HASHSOC_CONTEXT_H
#define HASHSOC_CONTEXT_H

#include <hashsoc/hashsoc.h>
#include <hashsoc/job.h>
#include <hashsoc/ranges.h>
#include <string.h>

#include "software.h"

/* Zero is closed, so that a wiped context is. */
enum hashsoc_phase { HASHSOC_CLOSED, HASHSOC_ABSORBING, HASHSOC_SQUEEZING };

/* Only the calls of its purpose may end a context. */
enum hashsoc_purpose { HASHSOC_FOR_HASH, HASHSOC_FOR_HMAC, HASHSOC_FOR_KMAC };

typedef hashsoc_word any_word;

/* The fields of a control word that say which function is computed. */
#define FUNCTION_FIELDS (HASHSOC_JOB_ALGORITHM_MASK | HASHSOC_JOB_PARAMETER_MASK)

/* BLAKE2's lengths; for SHAKE, whether it pads as cSHAKE. */
static inline uint16_t parameter_of(const struct hashsoc_context *context)
{
	return (uint16_t)(context->control / HASHSOC_JOB_PARAMETER);
}

/* Only before anything has been absorbed. */
static inline void set_parameter(struct hashsoc_context *context, uint32_t parameter)
{
	context->control = (context->control & ~HASHSOC_JOB_PARAMETER_MASK) | parameter * HASHSOC_JOB_PARAMETER;
}

/* Blocks are absorbed in multiples of this, because the hardware moves whole words. */
static inline size_t stride_of(const struct hashsoc_algorithm *algorithm)
{
	return algorithm->stride;
}

/* How much of the state the context's engine uses. */
static inline size_t state_bytes_of(const struct hashsoc_context *context)
{
	const struct hashsoc_algorithm *const algorithm = context->algorithm;

	return hashsoc_likely(context->engine == HASHSOC_HW) ? algorithm->state_bytes : algorithm->software->state_bytes;
}

/* Whether an engine has yet to start the state. */
static inline bool is_fresh(const struct hashsoc_context *context)
{
	return context->control & HASHSOC_CONTEXT_FRESH;
}

/* The last `size` bytes that were given to an update, if they are known to be waiting still. */
static inline uint8_t *last_waiting_bytes(struct hashsoc_context *context, size_t size)
{
	return (uint8_t *)context->block + context->position - size;
}

/* size % stride. A division takes this CPU 34 cycles, and the estimate is at most one short. */
static inline size_t beyond_strides(const struct hashsoc_algorithm *algorithm, size_t size)
{
	if (size > UINT32_MAX)
		return size % algorithm->stride;

	const size_t rest = size - (size_t)((uint64_t)size * algorithm->reciprocal >> 32) * algorithm->stride;

	return hashsoc_likely(rest < algorithm->stride) ? rest : rest - algorithm->stride;
}

/* How many bytes must follow `size`, which is 1 or more, to end a block. */
static inline size_t short_of_strides(const struct hashsoc_algorithm *algorithm, size_t size)
{
	return stride_of(algorithm) - 1 - beyond_strides(algorithm, size - 1);
}

/* A context of the software has no operation in its header, so that the hardware refuses it. */
HASHSOC_INLINE void note_opened(struct hashsoc_context *context, const struct hashsoc_algorithm *algorithm,
				enum hashsoc_engine engine, enum hashsoc_purpose purpose)
{
	const uint32_t operation = purpose == HASHSOC_FOR_HMAC ? HASHSOC_JOB_HMAC : HASHSOC_JOB_CONTINUE;
	const uint32_t control = algorithm->control | HASHSOC_CONTEXT_FRESH;
	const uint8_t digest_bytes = (uint8_t)algorithm->digest_bytes;
	const uint8_t limit = algorithm->stride - !algorithm->holds_last_byte;

	context->count = 0;
	context->control = hashsoc_likely(engine == HASHSOC_HW) ? control | operation : control;
	context->position = 0;
	context->digest_bytes = digest_bytes;
	context->engine = (uint8_t)engine;
	context->phase = HASHSOC_ABSORBING;
	context->algorithm = algorithm;
	context->limit = limit;
	context->purpose = (uint8_t)purpose;
}

/* Lets as many blocks wait as fit, since a copy costs less than a call of an engine. */
static inline void widen(struct hashsoc_context *context)
{
	context->limit = (uint8_t)(sizeof(context->block) - beyond_strides(context->algorithm, sizeof(context->block)));
}

/*
 * All but the `kept` bytes at `tail` have been absorbed. The second time, the context is taken for a stream. Not the
 * first, because each hash that continues from a context pays again for the blocks that wait there.
 */
HASHSOC_INLINE void note_absorbed(struct hashsoc_context *context, const uint8_t *tail, size_t kept)
{
	if (hashsoc_unlikely(context->limit < sizeof(context->block) / 2) && !is_fresh(context))
		widen(context);
	context->control &= ~HASHSOC_CONTEXT_FRESH;
	context->position = (uint8_t)kept;
	if (hashsoc_likely(kept))
		memcpy(context->block, tail, kept);
}

/* How far into a block `size` bytes of output end, which are 1 or more. */
static inline uint8_t position_after(const struct hashsoc_context *context, size_t size)
{
	return (uint8_t)(beyond_strides(context->algorithm, size - 1) + 1);
}

/* A core's state starts with its block of output. The software's need not, so it puts that in `block`. */
HASHSOC_INLINE void note_squeezed(struct hashsoc_context *context, enum hashsoc_engine engine, uint8_t position)
{
	context->position = position;
	context->control = (context->control & FUNCTION_FIELDS) | HASHSOC_JOB_SQUEEZE;
	context->phase = HASHSOC_SQUEEZING;
	context->limit = context->algorithm->stride;
	context->output_offset = engine == HASHSOC_HW ? offsetof(struct hashsoc_context, state)
						      : offsetof(struct hashsoc_context, block);
}

/* In steps of 32 bytes, so it may pass the end of a part, but never that of the context. */
HASHSOC_INLINE void wipe_part(void *start, size_t size)
{
	volatile any_word *word = start, *const end = (any_word *)((uint8_t *)start + size);

	do {
		word[0] = 0, word[1] = 0, word[2] = 0, word[3] = 0, word[4] = 0, word[5] = 0, word[6] = 0, word[7] = 0;
	} while ((word += 8) < end);
}

/* Wipes all that the context has used, which closes it. */
HASHSOC_INLINE void note_closed(struct hashsoc_context *context)
{
	volatile any_word *const header = &context->control;
	size_t used = context->position;

	if (!hashsoc_likely(is_fresh(context))) {
		*(volatile uint64_t *)&context->count = 0;
		wipe_part(context->state, state_bytes_of(context));
		used = context->limit;
	}
	wipe_part(context->block, used);
#pragma GCC unroll 8
	for (size_t word = 0; word < (sizeof(*context) - offsetof(struct hashsoc_context, control)) / 4; word++)
		header[word] = 0;
}

#endif
