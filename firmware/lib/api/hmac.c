/* HMAC (FIPS 198-1). A prepared key is the two contexts that have absorbed its pads. */
#include "engines.h"

#include <string.h>

#define INNER_PAD 0x36363636u
#define OUTER_PAD 0x5c5c5c5cu

/* The secret goes straight into the key, so that no copy of it is left elsewhere. */
static int lay_pads(struct hashsoc_hmac_key *key, const void *secret, size_t secret_bytes)
{
	const struct hashsoc_algorithm *algorithm = key->inner.algorithm;
	any_word *inner = (any_word *)key->inner.block, *outer = (any_word *)key->outer.block;

	if (secret_bytes > algorithm->block_bytes) {
		int error = ON_ENGINE(key->outer.engine, conclude, &key->outer, secret, secret_bytes, inner,
				      algorithm->digest_bytes);

		if (error)
			return error;
		secret_bytes = algorithm->digest_bytes;
	} else if (secret_bytes) {
		memcpy(inner, secret, secret_bytes);
	}
	for (; secret_bytes % 4; secret_bytes++)
		((uint8_t *)inner)[secret_bytes] = 0;

	const any_word *const secret_end = inner + secret_bytes / 4, *const end = inner + algorithm->block_bytes / 4;

	for (; inner != secret_end; inner++) {
		*outer++ = *inner ^ OUTER_PAD;
		*inner ^= INNER_PAD;
	}
	while (inner != end) {
		*outer++ = OUTER_PAD;
		*inner++ = INNER_PAD;
	}
	key->inner.position = key->outer.position = (uint8_t)algorithm->block_bytes;
	return 0;
}

/* Tells keys apart, but not copies of one. It is too short to serve as any of the state. */
static uint32_t fingerprint(const struct hashsoc_context *outer)
{
	const any_word *word = (const any_word *)outer->state;
	uint32_t sum = 0;

	for (const any_word *end = word + (saved_bytes_of(outer) - sizeof(outer->count)) / 4; word != end; word += 2)
		sum += word[0] ^ word[1];
	return sum;
}

static int prepare(struct hashsoc_hmac_key *key, const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine,
		   const void *secret, size_t secret_bytes)
{
	int error = hashsoc_init(&key->inner, algorithm, engine);

	if (error)
		return error;
	if (algorithm->extendable || algorithm->digest_bytes > algorithm->block_bytes)
		return -ENOTSUP;
	if (!hashsoc_readable(secret, secret_bytes))
		return -EFAULT;
	hashsoc_init(&key->outer, algorithm, engine);
	if (engine == HASHSOC_SW) /* a software hash may use less of it than fingerprint() reads */
		memset(key->outer.state, 0, sizeof(key->outer.state));
	if ((error = lay_pads(key, secret, secret_bytes)) || (error = hashsoc_flush(&key->outer)))
		return error;
	/* With an empty message, the inner pad may be the last block. */
	if (!algorithm->holds_last_byte && (error = hashsoc_flush(&key->inner)))
		return error;
	key->inner.key_fingerprint = fingerprint(&key->outer);
	note_hmac(&key->inner);
	note_hmac(&key->outer);
	return 0;
}

HOT int hashsoc_hmac_prepare(struct hashsoc_hmac_key *key, const struct hashsoc_algorithm *algorithm,
			     enum hashsoc_engine engine, const void *secret, size_t secret_bytes)
{
	if (!hashsoc_writable(key, sizeof(*key)))
		return -EFAULT;
	if (overlapping(key, sizeof(*key), secret, secret_bytes))
		return -EINVAL;

	int error = prepare(key, algorithm, engine, secret, secret_bytes);

	if (error)
		hashsoc_wipe(key, sizeof(*key));
	return error;
}

static inline int tag_of(const struct hashsoc_context *inner, const void *data, size_t size,
			 const struct hashsoc_context *outer, void *tag)
{
	int error = check_ranges(data, size, tag, inner->digest_bytes);

	return error ? error : ON_ENGINE(inner->engine, hmac, inner, data, size, outer, tag);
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
	if (!hashsoc_readable(tag, key->inner.digest_bytes))
		return -EFAULT;

	int error = hashsoc_hmac(key, data, size, right);

	if (error)
		return error;
	for (size_t i = 0; i < key->inner.digest_bytes; i++)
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
	hashsoc_copy(context, &key->inner);
	return 0;
}

static bool was_begun_by(const struct hashsoc_context *context, const struct hashsoc_hmac_key *key)
{
	return context->phase == HASHSOC_ABSORBING && context->is_hmac && context->algorithm == key->inner.algorithm &&
	       context->engine == key->inner.engine && context->key_fingerprint == key->inner.key_fingerprint;
}

int hashsoc_hmac_final(struct hashsoc_context *context, const struct hashsoc_hmac_key *key, void *tag)
{
	if (!is_prepared(key) || !context || !was_begun_by(context, key))
		return -EINVAL;

	int error = check_output(context, tag, context->digest_bytes);

	if (!error && !(error = tag_of(context, NULL, 0, &key->outer, tag)))
		hashsoc_close(context);
	return error;
}
