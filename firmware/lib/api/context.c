/* A message in parts. The engines see only whole blocks until it ends; the rest waits in the context. */
#include "engines.h"

void hashsoc_wipe(void *secret, size_t size)
{
	memset(secret, 0, size);
	__asm__ volatile("" : : "r"(secret) : "memory");
}

void hashsoc_copy(struct hashsoc_context *to, const struct hashsoc_context *from)
{
	const size_t header = offsetof(struct hashsoc_context, control);
	const size_t saved_bytes = from->control & HASHSOC_CONTEXT_FRESH ? sizeof(from->count) : saved_bytes_of(from);

	memcpy(&to->count, &from->count, saved_bytes);
	memcpy(to->block, from->block, from->position);
	memcpy((uint8_t *)to + header, (const uint8_t *)from + header, sizeof(*to) - header);
}

void hashsoc_close(struct hashsoc_context *context)
{
	note_closed(context);
}

HOT int hashsoc_init(struct hashsoc_context *context, const struct hashsoc_algorithm *algorithm,
		     enum hashsoc_engine engine)
{
	int error = check_engine(algorithm, engine);

	if (error)
		return error;
	if (!hashsoc_writable(context, sizeof(*context)))
		return -EFAULT;
	/* An engine starts the state with the first block. Only CONTINUE lets the hardware use the context. */
	context->count = 0;
	context->control = algorithm->control | HASHSOC_CONTEXT_FRESH;
	if (engine == HASHSOC_HW)
		context->control |= HASHSOC_JOB_CONTINUE;
	context->position = 0;
	context->digest_bytes = (uint8_t)algorithm->digest_bytes;
	context->engine = (uint8_t)engine;
	context->phase = HASHSOC_ABSORBING;
	context->algorithm = algorithm;
	context->is_hmac = false;
	return 0;
}

int hashsoc_init_keyed(struct hashsoc_context *context, const struct hashsoc_algorithm *algorithm,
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
	context->control &= ~HASHSOC_JOB_PARAMETER_MASK;
	context->control |= (uint32_t)(key_bytes << 8 | digest_bytes) * HASHSOC_JOB_PARAMETER;
	if (key_bytes) {
		memset(context->block, 0, algorithm->block_bytes);
		memcpy(context->block, key, key_bytes);
		context->position = (uint8_t)algorithm->block_bytes;
	}
	return 0;
}

/* The software's sides of the calls are out of line, so that the hardware's are tail calls. */
static __attribute__((noinline)) int software_update(struct hashsoc_context *context, const uint8_t *data, size_t size,
						     size_t kept)
{
	hashsoc_software_absorb(context, data, size);
	note_absorbed(context, data + size, kept);
	return 0;
}

static __attribute__((noinline)) int software_final(struct hashsoc_context *context, void *digest)
{
	hashsoc_software_conclude(context, NULL, 0, digest, context->digest_bytes);
	hashsoc_close(context);
	return 0;
}

static __attribute__((noinline)) int software_squeeze(struct hashsoc_context *context, void *output, size_t size)
{
	hashsoc_software_squeeze(context, output, size);
	note_squeezed(context, position_after(context, size));
	return 0;
}

/* Absorbs the waiting bytes and `size` more, and keeps the `kept` after those. */
static inline int update(struct hashsoc_context *context, const void *data, size_t size, size_t kept)
{
	if (hashsoc_likely(context->engine == HASHSOC_HW))
		return hashsoc_hardware_update(context, data, size, kept);
	return software_update(context, data, size, kept);
}

static inline int squeeze(struct hashsoc_context *context, void *output, size_t size)
{
	if (hashsoc_likely(context->engine == HASHSOC_HW))
		return hashsoc_hardware_squeeze(context, output, size);
	return software_squeeze(context, output, size);
}

HOT int hashsoc_flush(struct hashsoc_context *context)
{
	int error = context->position ? update(context, context, 0, 0) : 0;

	if (!error)
		wipe_part(context->block, stride_of(context->algorithm));
	return error;
}

static HOT __attribute__((noinline)) int add_to_block(struct hashsoc_context *context, const void *data, size_t size)
{
	uint8_t *const end = (uint8_t *)context->block + context->position;

	context->position += (uint8_t)size;
	memcpy(end, data, size);
	return 0;
}

/* Whether the waiting bytes and `size` more have a block that can be absorbed now. */
static inline bool fills_a_block(const struct hashsoc_context *context, size_t size)
{
	return context->position + size >= (size_t)context->algorithm->stride + context->algorithm->holds_last_byte;
}

/* How many bytes wait after such an update. */
static inline size_t kept_after(const struct hashsoc_context *context, size_t size)
{
	const size_t held = context->algorithm->holds_last_byte;

	return beyond_strides(context->algorithm, context->position + size - held) + held;
}

HOT int hashsoc_update(struct hashsoc_context *context, const void *data, size_t size)
{
	if (!context || context->phase != HASHSOC_ABSORBING)
		return -EINVAL;
	if (!hashsoc_readable(data, size))
		return -EFAULT;
	if (!hashsoc_likely(fills_a_block(context, size)))
		return size ? add_to_block(context, data, size) : 0;

	const size_t kept = kept_after(context, size);

	return update(context, data, size - kept, kept);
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

	const bool by_hardware = context->engine == HASHSOC_HW && fills_a_block(context, size);
	const size_t done = by_hardware ? size - kept_after(context, size) : 0;

	if (done && (error = hashsoc_hardware_copy(context, data, done, copy)))
		return error;
	copy = memcpy((uint8_t *)copy + done, (const uint8_t *)data + done, size - done);
	return hashsoc_update(context, copy, size - done);
}

HOT int hashsoc_final(struct hashsoc_context *context, void *digest)
{
	const int error = is_plain_hash(context) ? check_output(context, digest, context->digest_bytes) : -EINVAL;

	if (error)
		return error;
	if (hashsoc_likely(context->engine == HASHSOC_HW))
		return hashsoc_hardware_final(context, digest);
	return software_final(context, digest);
}

/* Starts with what is left of the current block. */
static __attribute__((noinline)) int squeeze_from_block(struct hashsoc_context *context, uint8_t *output, size_t size)
{
	const size_t left = context->algorithm->block_bytes - context->position, step = size < left ? size : left;

	memcpy(output, output_block_of(context) + context->position, step);
	if (step < size)
		return squeeze(context, output + step, size - step);
	context->position += (uint8_t)step;
	return 0;
}

/* An engine must give something, so a byte is taken and put back. */
static __attribute__((noinline)) int end_message(struct hashsoc_context *context)
{
	uint8_t first;
	const int error = squeeze(context, &first, 1);

	hashsoc_wipe(&first, 1);
	if (!error)
		context->position = 0;
	return error;
}

HOT int hashsoc_squeeze(struct hashsoc_context *context, void *output, size_t size)
{
	if (!context || (context->phase != HASHSOC_ABSORBING && context->phase != HASHSOC_SQUEEZING))
		return -EINVAL;
	if (!context->algorithm->extendable)
		return -ENOTSUP;

	const int error = check_output(context, output, size);

	if (error)
		return error;
	if (size == 0)
		return context->phase == HASHSOC_SQUEEZING ? 0 : end_message(context);
	if (context->phase == HASHSOC_SQUEEZING && context->position < context->algorithm->block_bytes)
		return squeeze_from_block(context, output, size);
	return squeeze(context, output, size);
}

int hashsoc_iterate(const struct hashsoc_context *start, const void *prefix, size_t prefix_bytes, void *value,
		    size_t value_bytes, size_t steps)
{
	int error = check_iteration(start, prefix, prefix_bytes, value, value, value_bytes);

	return error ? error
		     : ON_ENGINE(start->engine, iterate, start, prefix, prefix_bytes, value, value, value_bytes, steps);
}
