/* HMAC (FIPS 198-1). A prepared key is the two contexts that have absorbed its pads. */
#include "engines.h"

#include <string.h>

#define INNER_PAD 0x36
#define OUTER_PAD 0x5c

static int absorb_pad(struct hashsoc_context *context, const uint8_t *key_block, uint8_t pad)
{
	uint8_t padded[HASHSOC_MAX_BLOCK_BYTES];
	const size_t size = context->algorithm->block_bytes;

	for (size_t i = 0; i < size; i++)
		padded[i] = key_block[i] ^ pad;

	int error = hashsoc_update(context, padded, size);

	hashsoc_wipe(padded, size);
	return error;
}

int hashsoc_hmac_prepare(struct hashsoc_hmac_key *key, const struct hashsoc_algorithm *algorithm,
			 enum hashsoc_engine engine, const void *secret, size_t secret_bytes)
{
	uint8_t key_block[HASHSOC_MAX_BLOCK_BYTES] = {0};
	int error = check_engine(algorithm, engine);

	if (error || (error = check_ranges(secret, secret_bytes, key, sizeof(*key))))
		return error;
	if (algorithm->extendable || algorithm->digest_bytes > algorithm->block_bytes)
		return -ENOTSUP;
	if (secret_bytes > algorithm->block_bytes)
		error = hashsoc_hash(algorithm, engine, secret, secret_bytes, key_block);
	else if (secret_bytes)
		memcpy(key_block, secret, secret_bytes);
	hashsoc_init(&key->inner, algorithm, engine);
	hashsoc_init(&key->outer, algorithm, engine);
	if (error || (error = absorb_pad(&key->inner, key_block, INNER_PAD)) ||
	    (error = absorb_pad(&key->outer, key_block, OUTER_PAD)))
		hashsoc_wipe(key, sizeof(*key));
	hashsoc_wipe(key_block, sizeof(key_block));
	return error;
}

static bool is_prepared(const struct hashsoc_hmac_key *key)
{
	return key && key->outer.phase == HASHSOC_ABSORBING;
}

static inline int tag_of(const struct hashsoc_context *inner, const void *data, size_t size,
			 const struct hashsoc_context *outer, void *tag)
{
	int error = check_ranges(data, size, tag, outer->digest_bytes);

	return error ? error : calls_of(outer->engine)->conclude_nested(inner, data, size, outer, tag);
}

int hashsoc_hmac(const struct hashsoc_hmac_key *key, const void *data, size_t size, void *tag)
{
	return is_prepared(key) ? tag_of(&key->inner, data, size, &key->outer, tag) : -EINVAL;
}

int hashsoc_hmac_verify(const struct hashsoc_hmac_key *key, const void *data, size_t size, const void *tag)
{
	digest_buffer right;
	volatile uint8_t difference = 0; /* so that the compiler cannot leave the loop early */

	if (!is_prepared(key))
		return -EINVAL;
	if (!hashsoc_readable(tag, key->outer.digest_bytes))
		return -EFAULT;

	int error = hashsoc_hmac(key, data, size, right);

	if (error)
		return error;
	for (size_t i = 0; i < key->outer.digest_bytes; i++)
		difference |= ((const uint8_t *)right)[i] ^ ((const uint8_t *)tag)[i];
	hashsoc_wipe(right, sizeof(right));
	return difference ? -EBADMSG : 0;
}

int hashsoc_hmac_init(struct hashsoc_context *context, const struct hashsoc_hmac_key *key)
{
	if (!is_prepared(key))
		return -EINVAL;
	if (!hashsoc_writable(context, sizeof(*context)))
		return -EFAULT;
	*context = key->inner;
	return 0;
}

int hashsoc_hmac_final(struct hashsoc_context *context, const struct hashsoc_hmac_key *key, void *tag)
{
	if (!is_prepared(key) || !context || context->phase != HASHSOC_ABSORBING ||
	    context->algorithm != key->outer.algorithm || context->engine != key->outer.engine)
		return -EINVAL;

	int error = tag_of(context, NULL, 0, &key->outer, tag);

	if (!error)
		hashsoc_wipe(context, sizeof(*context));
	return error;
}
