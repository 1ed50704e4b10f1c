/* A message in parts. The engines see only whole blocks until it ends; the rest waits in the context. */
#include "engines.h"

#define FEW_BYTES 8
#define SHORT_BYTES 112 /* to copy more costs as much as a job */
#define AHEAD_BYTES 96

HOT_START void hashsoc_wipe(void *secret, size_t size)
{
	memset(secret, 0, size);
	__asm__ volatile("" : : "r"(secret) : "memory");
}

HOT_REST void hashsoc_copy(struct hashsoc_context *to, const struct hashsoc_context *from)
{
	const size_t header = offsetof(struct hashsoc_context, control);

	hashsoc_copy_pairs((any_word *)((uint8_t *)to + header), &from->control, sizeof(*to) - header);
	memcpy(&to->count, &from->count, sizeof(from->count) + (is_fresh(from) ? 0 : state_bytes_of(from)));
	if (from->position)
		memcpy(to->block, from->block, from->position);
}

HOT_WAIT void hashsoc_close(struct hashsoc_context *context)
{
	note_closed(context);
}

HOT_START int hashsoc_init(struct hashsoc_context *context, const struct hashsoc_algorithm *algorithm,
			   enum hashsoc_engine engine)
{
	int error = check_engine(algorithm, engine);

	if (error)
		return error;
	if (!hashsoc_writable(context, sizeof(*context)))
		return -EFAULT;
	note_opened(context, algorithm, engine, HASHSOC_FOR_HASH);
	return 0;
}

HOT_START int hashsoc_init_keyed(struct hashsoc_context *context, const struct hashsoc_algorithm *algorithm,
				 enum hashsoc_engine engine, const void *key, size_t key_bytes, size_t digest_bytes)
{
	int error = check_engine(algorithm, engine);

	if (error)
		return error;
	if (!algorithm->keyed)
		return -ENOTSUP;
	if (key_bytes > algorithm->digest_bytes || digest_bytes > algorithm->digest_bytes || digest_bytes == 0)
		return -EINVAL;
	if (!hashsoc_readable(key, key_bytes))
		return -EFAULT;
	if (overlapping(context, sizeof(*context), key, key_bytes))
		return -EINVAL;
	if ((error = hashsoc_init(context, algorithm, engine)))
		return error;
	context->digest_bytes = (uint8_t)digest_bytes;
	set_parameter(context, (uint32_t)(key_bytes << 8 | digest_bytes));
	if (key_bytes) {
		memset(context->block, 0, algorithm->block_bytes);
		memcpy(context->block, key, key_bytes);
		context->position = (uint8_t)algorithm->block_bytes;
		widen(context);
	}
	return 0;
}

/* It gives 0, so that a call can end with it, and needs no frame. */
static HOT_BUFFER __attribute__((noinline)) int copy_many(uint8_t *to, const uint8_t *from, size_t size)
{
	if (hashsoc_likely(size))
		memcpy(to, from, size);
	return 0;
}

static inline bool is_few(size_t size)
{
	return hashsoc_likely(size - 1 < FEW_BYTES);
}

/* Moves a context on to `position`, past a few bytes. They go from both ends, with no loop. */
HASHSOC_INLINE void move_few(struct hashsoc_context *context, size_t position, uint8_t *to, const uint8_t *from,
			     size_t size)
{
	const uint8_t first = from[0];

	context->position = (uint8_t)position;
	to[0] = first;
	if (hashsoc_unlikely(size == 1))
		return;

	const uint8_t second = from[1], last_but_one = from[size - 2], last = from[size - 1];

	to[1] = second, to[size - 2] = last_but_one, to[size - 1] = last;
	if (hashsoc_likely(size <= FEW_BYTES / 2))
		return;

	const uint8_t third = from[2], fourth = from[3], last_but_three = from[size - 4], last_but_two = from[size - 3];

	to[2] = third, to[3] = fourth, to[size - 4] = last_but_three, to[size - 3] = last_but_two;
}

/* How many bytes wait after an update that reaches an engine. */
static inline size_t kept_after(const struct hashsoc_context *context, size_t size)
{
	const size_t held = context->algorithm->holds_last_byte;

	return beyond_strides(context->algorithm, context->position + size - held) + held;
}

HOT_BUFFER int hashsoc_update(struct hashsoc_context *context, const void *data, size_t size)
{
	if (hashsoc_unlikely(!context))
		return -EINVAL;

	const size_t position = context->position, limit = context->limit;
	uint8_t *const end = (uint8_t *)context->block + position;

	if (hashsoc_unlikely(context->phase != HASHSOC_ABSORBING))
		return -EINVAL;
	if (!hashsoc_readable(data, size))
		return -EFAULT;

	const bool fits = position + size <= limit;

	if (is_few(size) && hashsoc_likely(fits)) {
		move_few(context, position + size, end, data, size);
		return 0;
	}
	if (hashsoc_likely(size > SHORT_BYTES || !fits)) {
		const size_t kept = kept_after(context, size);

		if (hashsoc_likely(kept < size || !fits))
			return ON_ENGINE(context->engine, update, context, data, size - kept, kept);
	}
	context->position = (uint8_t)(position + size);
	return copy_many(end, data, size);
}

/* What the hardware does not copy is copied first, and then hashed where it lies. */
int hashsoc_update_copy(struct hashsoc_context *context, const void *data, size_t size, void *copy)
{
	if (!context || context->phase != HASHSOC_ABSORBING)
		return -EINVAL;

	int error = hashsoc_readable(data, size) ? check_output(context, copy, size) : -EFAULT;

	if (error || size == 0)
		return error;
	if (overlapping(data, size, copy, size))
		return -EINVAL;

	const bool by_hardware = context->engine == HASHSOC_HW && context->position + size > context->limit;
	const size_t done = by_hardware ? size - kept_after(context, size) : 0;

	if (done && (error = hashsoc_hardware_copy(context, data, done, copy)))
		return error;
	copy = memcpy((uint8_t *)copy + done, (const uint8_t *)data + done, size - done);
	return hashsoc_update(context, copy, size - done);
}

HOT_PARTS int hashsoc_final(struct hashsoc_context *context, void *digest)
{
	const int error = is_plain_hash(context) ? check_output(context, digest, context->digest_bytes) : -EINVAL;

	return error ? error : ON_ENGINE(context->engine, final, context, digest);
}

/* An engine must give something, so a byte is taken and put back. */
static __attribute__((noinline)) int end_message(struct hashsoc_context *context, const void *tail, size_t tail_bytes)
{
	uint8_t first;
	const int error = ON_ENGINE(context->engine, squeeze, context, &first, 1, tail, tail_bytes);

	hashsoc_wipe(&first, 1);
	if (!error)
		context->position = 0;
	return error;
}

HOT_OUTPUT int hashsoc_begin_output(struct hashsoc_context *context, void *output, size_t size, const void *tail,
				    size_t tail_bytes)
{
	if (!context || context->phase != HASHSOC_ABSORBING)
		return -EINVAL;

	const int error = context->algorithm->extendable ? check_output(context, output, size) : -ENOTSUP;

	if (hashsoc_unlikely(error))
		return error;
	if (hashsoc_unlikely(size == 0))
		return end_message(context, tail, tail_bytes);
	return ON_ENGINE(context->engine, squeeze, context, output, size, tail, tail_bytes);
}

static inline const uint8_t *next_output(const struct hashsoc_context *context)
{
	return (const uint8_t *)context + context->output_offset + context->position;
}

/* Where blocks are tiny, one job makes several of them, and those not yet asked for wait in `block`. */
static __attribute__((noinline)) int squeeze_ahead(struct hashsoc_context *context, void *output, size_t size)
{
	uint8_t ahead[AHEAD_BYTES];
	const size_t made = sizeof(ahead) - beyond_strides(context->algorithm, sizeof(ahead));
	const int error = hashsoc_hardware_squeeze(context, ahead, made, NULL, 0);

	if (!error) {
		memcpy(output, ahead, size);
		memcpy(context->block, ahead, made);
		context->output_offset = offsetof(struct hashsoc_context, block);
		context->position = (uint8_t)size;
		context->limit = (uint8_t)made;
	}
	hashsoc_wipe(ahead, sizeof(ahead));
	return error;
}

HASHSOC_INLINE int squeeze_more(struct hashsoc_context *context, void *output, size_t size)
{
	if (hashsoc_unlikely(context->engine != HASHSOC_HW))
		return hashsoc_software_squeeze(context, output, size, NULL, 0);
	if (hashsoc_unlikely(size < AHEAD_BYTES / 2 && stride_of(context->algorithm) < AHEAD_BYTES / 2))
		return squeeze_ahead(context, output, size);
	return hashsoc_hardware_squeeze(context, output, size, NULL, 0);
}

/* Starts with what is at hand. */
static HOT_START __attribute__((noinline)) int squeeze_across(struct hashsoc_context *context, uint8_t *output,
							      size_t size)
{
	const size_t left = context->limit - context->position;

	memcpy(output, next_output(context), left);
	return squeeze_more(context, output + left, size - left);
}

static HOT_START __attribute__((noinline)) int squeeze_any(struct hashsoc_context *context, void *output, size_t size)
{
	if (hashsoc_unlikely(!context || context->phase != HASHSOC_SQUEEZING))
		return hashsoc_begin_output(context, output, size, NULL, 0);

	const size_t position = context->position, limit = context->limit;
	const int error = check_output(context, output, size);

	if (hashsoc_unlikely(error))
		return error;
	if (hashsoc_likely(position + size > limit))
		return hashsoc_likely(position == limit) ? squeeze_more(context, output, size)
							 : squeeze_across(context, output, size);

	const uint8_t *const next = next_output(context);

	context->position = (uint8_t)(position + size);
	return copy_many(output, next, size);
}

/* A few bytes that are at hand are checked as if they were the most, since a constant takes fewer steps. */
HOT_START int hashsoc_squeeze(struct hashsoc_context *context, void *output, size_t size)
{
	if (!is_few(size) || hashsoc_unlikely(!context))
		return squeeze_any(context, output, size);

	const size_t position = context->position + size, limit = context->limit, phase = context->phase;
	const uint8_t *const next = next_output(context);

	if (hashsoc_unlikely(check_output(context, output, FEW_BYTES) || phase != HASHSOC_SQUEEZING || position > limit))
		return squeeze_any(context, output, size);
	move_few(context, position, output, next, size);
	return 0;
}

int hashsoc_iterate(const struct hashsoc_context *start, const void *prefix, size_t prefix_bytes, void *value,
		    size_t value_bytes, size_t steps)
{
	int error = check_iteration(start, prefix, prefix_bytes, value, value, value_bytes);

	return error ? error
		     : ON_ENGINE(start->engine, iterate, start, prefix, prefix_bytes, value, value, value_bytes, steps);
}
