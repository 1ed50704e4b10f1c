/* What the API asks of each engine. Arguments have been checked. */
#ifndef HASHSOC_ENGINES_H
#define HASHSOC_ENGINES_H

#include <errno.h>
#include <hashsoc/hashsoc.h>
#include <hashsoc/ranges.h>

/* Zero is closed, so that a wiped context is. */
enum hashsoc_phase { HASHSOC_CLOSED, HASHSOC_ABSORBING, HASHSOC_SQUEEZING };

typedef uint64_t digest_buffer[HASHSOC_MAX_DIGEST_BYTES / 8];

struct hashsoc_engine_calls {
	/* A whole message. */
	int (*hash_segments)(const struct hashsoc_algorithm *algorithm, const struct hashsoc_segment *segments,
			     size_t count, size_t total, void *digest);

	/* Adds the waiting bytes, then `data`, to the state. Together they are whole blocks. */
	int (*absorb)(struct hashsoc_context *context, const void *data, size_t size);

	/* The output for the context's message followed by `data`. The context does not change. */
	int (*conclude)(const struct hashsoc_context *context, const void *data, size_t size, void *output,
			size_t output_bytes);

	/* The digest of `outer`'s message followed by what `conclude` gives for `inner`. Neither changes. */
	int (*conclude_nested)(const struct hashsoc_context *inner, const void *data, size_t size,
			       const struct hashsoc_context *outer, void *digest);

	/* Ends the message, and leaves the first block of extendable output in the context's block. */
	int (*begin_squeezing)(struct hashsoc_context *context);

	/* Writes the next whole blocks of output, or with a size of 0 puts the next one in the context's block. */
	int (*squeeze_blocks)(struct hashsoc_context *context, void *output, size_t size);
};

extern const struct hashsoc_engine_calls hashsoc_hardware_calls, hashsoc_software_calls;

/* One-shot hashes are called directly, since short messages feel every cycle. */
int hashsoc_hardware_hash(const struct hashsoc_algorithm *algorithm, const void *data, size_t size, void *digest);
int hashsoc_software_hash(const struct hashsoc_algorithm *algorithm, const void *data, size_t size, void *digest);

int hashsoc_hardware_batch(const struct hashsoc_job *jobs, size_t count, size_t *completed);

static inline const struct hashsoc_engine_calls *calls_of(enum hashsoc_engine engine)
{
	return engine == HASHSOC_HW ? &hashsoc_hardware_calls : &hashsoc_software_calls;
}

static inline int check_engine(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine)
{
	if (!algorithm)
		return -EINVAL;
	if (engine == HASHSOC_HW)
		return algorithm->core ? 0 : -ENOTSUP;
	if (engine == HASHSOC_SW)
		return algorithm->software ? 0 : -ENOTSUP;
	return -EINVAL;
}

static inline int check_ranges(const void *data, size_t size, const void *output, size_t output_bytes)
{
	return hashsoc_readable(data, size) && hashsoc_writable(output, output_bytes) ? 0 : -EFAULT;
}

/* BLAKE2's parameter. Other algorithms ignore it. */
static inline uint16_t parameter_of(const struct hashsoc_context *context)
{
	return (uint16_t)(context->key_bytes << 8 | context->digest_bytes);
}

/* Blocks are absorbed in multiples of this, because the hardware moves whole words. */
static inline size_t stride_of(const struct hashsoc_algorithm *algorithm)
{
	return algorithm->block_bytes < 8 ? 8 : algorithm->block_bytes;
}

#endif
