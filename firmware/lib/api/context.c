/* A message in parts. The engines see only whole blocks until it ends; the rest waits in the context. */
#include "engines.h"

#include <hashsoc/padding.h>
#include <string.h>

void hashsoc_wipe(void *secret, size_t size)
{
	memset(secret, 0, size);
	__asm__ volatile("" : : "r"(secret) : "memory");
}

int hashsoc_init(struct hashsoc_context *context, const struct hashsoc_algorithm *algorithm,
		 enum hashsoc_engine engine)
{
	int error = check_engine(algorithm, engine);

	if (error)
		return error;
	if (!hashsoc_writable(context, sizeof(*context)))
		return -EFAULT;
	/* While the count is 0 the state is unused: an engine starts it with the first block. */
	context->count = 0;
	context->algorithm = algorithm;
	context->position = 0;
	context->digest_bytes = (uint8_t)algorithm->digest_bytes;
	context->key_bytes = 0;
	context->engine = (uint8_t)engine;
	context->phase = HASHSOC_ABSORBING;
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
	if ((error = hashsoc_init(context, algorithm, engine)))
		return error;
	context->digest_bytes = (uint8_t)digest_bytes;
	context->key_bytes = (uint8_t)key_bytes;
	if (key_bytes) {
		memset(context->block, 0, algorithm->block_bytes);
		memcpy(context->block, key, key_bytes);
		context->position = algorithm->block_bytes;
	}
	return 0;
}

int hashsoc_update(struct hashsoc_context *context, const void *data, size_t size)
{
	if (!context || context->phase != HASHSOC_ABSORBING)
		return -EINVAL;
	if (!hashsoc_readable(data, size))
		return -EFAULT;
	if (size == 0)
		return 0;

	size_t stride = stride_of(context->algorithm);
	size_t total = context->position + size;
	/* Where padding may be empty, a full block waits too: it may turn out to be the last. */
	size_t kept = context->algorithm->padding->min_bytes ? total % stride : (total - 1) % stride + 1;

	if (kept < total) {
		int error = calls_of(context->engine)->absorb(context, data, size - kept);

		if (error)
			return error;
		context->count += total - kept;
		context->position = 0;
		data = (const uint8_t *)data + size - kept;
		size = kept;
	}
	memcpy((uint8_t *)context->block + context->position, data, size);
	context->position = (uint16_t)kept;
	return 0;
}

int hashsoc_final(struct hashsoc_context *context, void *digest)
{
	if (!context || context->phase != HASHSOC_ABSORBING)
		return -EINVAL;
	if (!hashsoc_writable(digest, context->digest_bytes))
		return -EFAULT;

	int error = calls_of(context->engine)->conclude(context, NULL, 0, digest, context->digest_bytes);

	if (!error)
		hashsoc_wipe(context, sizeof(*context));
	return error;
}

static int squeeze(struct hashsoc_context *context, uint8_t *output, size_t size)
{
	const struct hashsoc_engine_calls *calls = calls_of(context->engine);
	const size_t block_bytes = context->algorithm->block_bytes;

	while (size) {
		size_t step = block_bytes - context->position;
		int error = 0;

		if (step) {
			step = step < size ? step : size;
			memcpy(output, (uint8_t *)context->block + context->position, step);
			context->position += (uint16_t)step;
		} else {
			step = size - size % block_bytes;
			error = calls->squeeze_blocks(context, output, step);
			context->position = step ? (uint16_t)block_bytes : 0;
		}
		if (error)
			return error;
		output += step;
		size -= step;
	}
	return 0;
}

int hashsoc_squeeze(struct hashsoc_context *context, void *output, size_t size)
{
	if (!context || (context->phase != HASHSOC_ABSORBING && context->phase != HASHSOC_SQUEEZING))
		return -EINVAL;
	if (!context->algorithm->extendable)
		return -ENOTSUP;
	if (!hashsoc_writable(output, size))
		return -EFAULT;
	if (context->phase == HASHSOC_SQUEEZING && size <= (size_t)context->algorithm->block_bytes - context->position)
		return squeeze(context, output, size);

	/* This may take several jobs, and a failure of any must lose no output. */
	struct hashsoc_context next = *context;
	int error = 0;

	if (next.phase == HASHSOC_ABSORBING) {
		error = calls_of(next.engine)->begin_squeezing(&next);
		next.phase = HASHSOC_SQUEEZING;
		next.position = 0;
	}
	if (!error && !(error = squeeze(&next, output, size)))
		*context = next;
	hashsoc_wipe(&next, sizeof(next));
	return error;
}
