/* The jobs that both single calls and batches use. */
#ifndef HASHSOC_JOBS_H
#define HASHSOC_JOBS_H

#include "context.h"

/* The hardware knows a context by the address of its count. */
static inline const struct hashsoc_context *context_at(const void *count)
{
	return (const void *)((const uint8_t *)count - offsetof(struct hashsoc_context, count));
}

static inline uint32_t control_for(const struct hashsoc_context *context, uint32_t operation)
{
	return (context->control & FUNCTION_FIELDS) | operation;
}

static inline struct hashsoc_job continuation_job(const struct hashsoc_context *start, const void *data, size_t size,
						  void *output, size_t output_bytes)
{
	return (struct hashsoc_job){
		.control = control_for(start, HASHSOC_JOB_CONTINUE),
		.output_bytes = output_bytes,
		.source = data,
		.length = size,
		.output = output,
		.state = &start->count,
	};
}

static inline struct hashsoc_job iteration_job(const struct hashsoc_context *start, const void *prefix,
					       size_t prefix_bytes, const void *input, void *output, size_t value_bytes,
					       size_t steps)
{
	return (struct hashsoc_job){
		.control = control_for(start, HASHSOC_JOB_ITERATE),
		.output_bytes = value_bytes,
		.source = prefix,
		.length = prefix_bytes,
		.output = output,
		.state = &start->count,
		.operand = input,
		.steps = steps,
	};
}

static inline struct hashsoc_job hmac_job(const struct hashsoc_context *inner, const void *data, size_t size,
					  const struct hashsoc_context *outer, void *tag)
{
	return (struct hashsoc_job){
		.control = control_for(inner, HASHSOC_JOB_HMAC),
		.output_bytes = inner->digest_bytes,
		.source = data,
		.length = size,
		.output = tag,
		.state = &inner->count,
		.operand = &outer->count,
		.steps = 1,
	};
}

#endif
