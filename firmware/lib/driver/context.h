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

/* Zero is closed, so that a wiped context is. */
enum hashsoc_phase { HASHSOC_CLOSED, HASHSOC_ABSORBING, HASHSOC_SQUEEZING };

typedef uint32_t __attribute__((may_alias)) any_word;

/* The fields of a control word that say which function is computed. */
#define FUNCTION_FIELDS (HASHSOC_JOB_ALGORITHM_MASK | HASHSOC_JOB_PARAMETER_MASK)

/* BLAKE2's parameter. Other algorithms ignore it. */
static inline uint16_t parameter_of(const struct hashsoc_context *context)
{
	return (uint16_t)(context->control / HASHSOC_JOB_PARAMETER);
}

/* Blocks are absorbed in multiples of this, because the hardware moves whole words. */
static inline size_t stride_of(const struct hashsoc_algorithm *algorithm)
{
	return algorithm->stride;
}

/* The count and the state, as far as the context's engine uses them. */
static inline size_t saved_bytes_of(const struct hashsoc_context *context)
{
	const bool in_hardware = hashsoc_likely(context->engine == HASHSOC_HW);

	return sizeof(context->count) + (in_hardware ? context->algorithm->state_bytes : sizeof(context->state));
}

/* A core's state starts with its block of output. The software's need not. */
static inline const uint8_t *output_block_of(const struct hashsoc_context *context)
{
	return (const uint8_t *)(context->engine == HASHSOC_HW ? context->state : context->block);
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

/* All but the `kept` bytes at `tail` have been absorbed. */
static inline void note_absorbed(struct hashsoc_context *context, const uint8_t *tail, size_t kept)
{
	context->control &= ~HASHSOC_CONTEXT_FRESH;
	context->position = (uint8_t)kept;
	if (kept)
		memcpy(context->block, tail, kept);
}

/* Only an HMAC may end it from now on. A context of the software has no operation, so that the hardware refuses it. */
static inline void note_hmac(struct hashsoc_context *context)
{
	if (context->engine == HASHSOC_HW)
		context->control = (context->control & ~HASHSOC_JOB_OPERATION_MASK) | HASHSOC_JOB_HMAC;
	context->is_hmac = true;
}

/* How far into a block `size` bytes of output end, which are 1 or more. */
static inline uint8_t position_after(const struct hashsoc_context *context, size_t size)
{
	return (uint8_t)(beyond_strides(context->algorithm, size - 1) + 1);
}

static inline void note_squeezed(struct hashsoc_context *context, uint8_t position)
{
	context->control = (context->control & FUNCTION_FIELDS) | HASHSOC_JOB_SQUEEZE;
	context->position = position;
	context->phase = HASHSOC_SQUEEZING;
}

/* In steps of 32 bytes, so it may pass the end of a part, but never that of the context. */
static inline void wipe_part(void *start, size_t size)
{
	volatile any_word *word = start, *const end = (any_word *)((uint8_t *)start + size);

	do {
		word[0] = 0, word[1] = 0, word[2] = 0, word[3] = 0, word[4] = 0, word[5] = 0, word[6] = 0, word[7] = 0;
	} while ((word += 8) < end);
}

/* Wipes all that the context's algorithm uses, which closes it. */
static inline void note_closed(struct hashsoc_context *context)
{
	volatile any_word *const header = &context->control;
	const size_t stride = stride_of(context->algorithm);

	wipe_part(context->state, saved_bytes_of(context) - sizeof(context->count));
	wipe_part(context->block, stride);
	*(volatile uint64_t *)&context->count = 0;
#pragma GCC unroll 8
	for (size_t word = 0; word < (sizeof(*context) - offsetof(struct hashsoc_context, control)) / 4; word++)
		header[word] = 0;
}

#endif
