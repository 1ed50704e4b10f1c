/* What the API asks of each engine. Arguments have been checked. */
#ifndef HASHSOC_ENGINES_H
#define HASHSOC_ENGINES_H

#include "../driver/hardware.h"
#include "../driver/jobs.h"

#include <errno.h>

typedef uint64_t digest_buffer[HASHSOC_MAX_DIGEST_BYTES / 8];

/* Calls that both engines have. There is no table of them, so the linker drops those that a program does not use. */
#define IN_SOFTWARE_TOO(name) __typeof__(hashsoc_hardware_##name) hashsoc_software_##name
#define ON_ENGINE(engine, name, ...) \
	(hashsoc_likely((engine) == HASHSOC_HW) ? hashsoc_hardware_##name(__VA_ARGS__) \
						: hashsoc_software_##name(__VA_ARGS__))

IN_SOFTWARE_TOO(hash);
IN_SOFTWARE_TOO(hash_segments);
IN_SOFTWARE_TOO(update);
IN_SOFTWARE_TOO(begin);
IN_SOFTWARE_TOO(conclude);
IN_SOFTWARE_TOO(conclude_segments);
IN_SOFTWARE_TOO(final);
IN_SOFTWARE_TOO(squeeze);
IN_SOFTWARE_TOO(iterate);
IN_SOFTWARE_TOO(hmac);
IN_SOFTWARE_TOO(repeat_hmac);
IN_SOFTWARE_TOO(batch);

/* Absorbs a block that waits whole, when it is known not to be the last. */
HASHSOC_INLINE int hashsoc_flush(struct hashsoc_context *context)
{
	return context->position ? ON_ENGINE(context->engine, update, context, context, 0, 0) : 0;
}

/* The first hashsoc_squeeze(), which ends the message with the few bytes of `tail`. */
int hashsoc_begin_output(struct hashsoc_context *context, void *output, size_t size, const void *tail,
			 size_t tail_bytes);

/* A key whose pads still wait. That is the cheapest for one HMAC. The algorithm has the engine. */
int hashsoc_lay_pads(struct hashsoc_hmac_key *key, const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine,
		     const void *secret, size_t secret_bytes);

/* Copies what is in use of a context that is absorbing. */
void hashsoc_copy(struct hashsoc_context *to, const struct hashsoc_context *from);

/* Closes a context, and wipes all that it has used. */
void hashsoc_close(struct hashsoc_context *context);

HASHSOC_INLINE int check_engine(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine)
{
	if (!algorithm)
		return -EINVAL;
	if (hashsoc_likely(engine == HASHSOC_HW))
		return hashsoc_likely(algorithm->core) ? 0 : -ENOTSUP;
	if (engine == HASHSOC_SW)
		return algorithm->software ? 0 : -ENOTSUP;
	return -EINVAL;
}

static inline int check_ranges(const void *data, size_t size, const void *output, size_t output_bytes)
{
	return hashsoc_readable(data, size) && hashsoc_writable(output, output_bytes) ? 0 : -EFAULT;
}

/* For ranges that are memory, and so do not wrap. One comparison settles the usual case. */
static inline bool overlapping(const void *one, size_t one_bytes, const void *other, size_t other_bytes)
{
	const uintptr_t reach = (uintptr_t)other + other_bytes - 1 - (uintptr_t)one;

	return hashsoc_unlikely(reach < one_bytes + other_bytes - 1) && one_bytes && other_bytes;
}

/* A call that changes a context cannot also give its output there. */
static inline int check_output(const struct hashsoc_context *context, const void *output, size_t size)
{
	if (!hashsoc_writable(output, size))
		return -EFAULT;
	return hashsoc_likely(!overlapping(context, sizeof(*context), output, size)) ? 0 : -EINVAL;
}

/* Whether the context takes more message. */
static inline bool is_open_for(const struct hashsoc_context *context, enum hashsoc_purpose purpose)
{
	return hashsoc_likely(context && context->phase == HASHSOC_ABSORBING && context->purpose == purpose);
}

static inline bool is_plain_hash(const struct hashsoc_context *context)
{
	return is_open_for(context, HASHSOC_FOR_HASH);
}

static inline bool is_prepared(const struct hashsoc_hmac_key *key)
{
	return key && is_open_for(&key->inner, HASHSOC_FOR_HMAC);
}

static inline int check_iteration(const struct hashsoc_context *start, const void *prefix, size_t prefix_bytes,
				  const void *input, const void *output, size_t value_bytes)
{
	if (!is_plain_hash(start) || value_bytes == 0 || value_bytes > start->digest_bytes)
		return -EINVAL;
	return hashsoc_readable(prefix, prefix_bytes) ? check_ranges(input, value_bytes, output, value_bytes) : -EFAULT;
}

#endif
