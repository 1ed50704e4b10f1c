/* HMAC (FIPS 198-1). A prepared key is the two contexts that have absorbed its pads. */
#include "engines.h"

#include <string.h>

#define INNER_PAD 0x36363636u
#define OUTER_PAD 0x5c5c5c5cu

#define FINGERPRINTED_WORDS 8

/* A secret that is too long, or not of aligned words, is first brought into the key as such words. */
static __attribute__((noinline)) int lay_awkward_pads(struct hashsoc_hmac_key *key,
						      const struct hashsoc_algorithm *algorithm,
						      enum hashsoc_engine engine, const void *secret,
						      size_t secret_bytes)
{
	any_word *const words = (any_word *)key->inner.block;
	const bool is_long = secret_bytes > algorithm->block_bytes;
	const size_t count = ((is_long ? algorithm->digest_bytes : secret_bytes) + 3) / 4;
	int error = 0;

	words[count - 1] = 0;
	if (is_long)
		error = ON_ENGINE(engine, hash, algorithm, secret, secret_bytes, words);
	else
		memcpy(words, secret, secret_bytes);
	if (error)
		hashsoc_wipe(words, 4 * count);
	return error ?: hashsoc_lay_pads(key, algorithm, engine, words, 4 * count);
}

/* The secret goes straight into the key, so that no copy of it is left elsewhere. */
HOT_WHOLE int hashsoc_lay_pads(struct hashsoc_hmac_key *key, const struct hashsoc_algorithm *algorithm,
			       enum hashsoc_engine engine, const void *secret, size_t secret_bytes)
{
	const size_t block_bytes = algorithm->block_bytes;
	const size_t apart = offsetof(struct hashsoc_hmac_key, outer) / 4;
	any_word *pad = (any_word *)((uint8_t *)key + offsetof(struct hashsoc_hmac_key, inner.block));
	any_word *const end = pad + block_bytes / 4;

	if (hashsoc_unlikely(algorithm->extendable || algorithm->digest_bytes > block_bytes))
		return -ENOTSUP;
	if (!hashsoc_readable(secret, secret_bytes))
		return -EFAULT;
	if (hashsoc_unlikely(secret_bytes > block_bytes || (((uintptr_t)secret | secret_bytes) % 4 && secret_bytes)))
		return lay_awkward_pads(key, algorithm, engine, secret, secret_bytes);
	note_opened(&key->inner, algorithm, engine, HASHSOC_FOR_HMAC);
	note_opened(&key->outer, algorithm, engine, HASHSOC_FOR_HMAC);
	key->inner.position = key->outer.position = (uint8_t)block_bytes;
	for (const any_word *word = secret, *const words_end = pad + secret_bytes / 4; pad != words_end; pad++) {
		const uint32_t value = *word++;

		pad[0] = value ^ INNER_PAD;
		pad[apart] = value ^ OUTER_PAD;
	}
	if (hashsoc_unlikely((end - pad) % 2))
		pad[0] = INNER_PAD, pad[apart] = OUTER_PAD, pad++;
	for (; pad != end; pad += 2) {
		pad[0] = pad[1] = INNER_PAD;
		pad[apart] = pad[apart + 1] = OUTER_PAD;
	}
	return 0;
}

/* Tells keys apart, but not copies of one. It is too short to serve as any of the state. */
static inline uint32_t fingerprint(const struct hashsoc_context *outer)
{
	uint32_t sum = 0;

#pragma GCC unroll 8
	for (size_t i = 0; i < FINGERPRINTED_WORDS; i++)
		sum += ((const any_word *)outer->state)[i];
	return sum;
}

/* Past the secret, a pad is the same for every key. */
HASHSOC_INLINE int absorb_pad(struct hashsoc_context *context, size_t secret_bytes)
{
	const size_t block_bytes = context->position;
	const int error = ON_ENGINE(context->engine, update, context, context, 0, 0);

	wipe_part(context->block, secret_bytes < block_bytes ? secret_bytes : block_bytes);
	return error;
}

HOT_WHOLE int hashsoc_hmac_prepare(struct hashsoc_hmac_key *key, const struct hashsoc_algorithm *algorithm,
				   enum hashsoc_engine engine, const void *secret, size_t secret_bytes)
{
	if (!hashsoc_writable(key, sizeof(*key)))
		return -EFAULT;
	if (overlapping(key, sizeof(*key), secret, secret_bytes))
		return -EINVAL;
	wipe_part(key->outer.state, 4 * FINGERPRINTED_WORDS); /* a hash may use less than that */

	int error = check_engine(algorithm, engine) ?: hashsoc_lay_pads(key, algorithm, engine, secret, secret_bytes);

	if (hashsoc_likely(!error))
		error = absorb_pad(&key->outer, secret_bytes);
	/* With an empty message, the inner pad may be the last block. */
	if (hashsoc_likely(!error && !algorithm->holds_last_byte))
		error = absorb_pad(&key->inner, secret_bytes);
	if (hashsoc_unlikely(error))
		hashsoc_wipe(key, sizeof(*key));
	else
		key->inner.key_fingerprint = fingerprint(&key->outer);
	return error;
}

static inline int tag_of(const struct hashsoc_context *inner, const void *data, size_t size,
			 const struct hashsoc_context *outer, void *tag)
{
	int error = check_ranges(data, size, tag, inner->digest_bytes);

	return error ? error : ON_ENGINE(inner->engine, hmac, inner, data, size, outer, tag);
}

HOT_WHOLE int hashsoc_hmac(const struct hashsoc_hmac_key *key, const void *data, size_t size, void *tag)
{
	return is_prepared(key) ? tag_of(&key->inner, data, size, &key->outer, tag) : -EINVAL;
}

HOT_REST int hashsoc_hmac_verify(const struct hashsoc_hmac_key *key, const void *data, size_t size, const void *tag)
{
	any_word right[HASHSOC_MAX_DIGEST_BYTES / 4], aligned[HASHSOC_MAX_DIGEST_BYTES / 4];
	uint32_t difference = 0;

	if (!is_prepared(key))
		return -EINVAL;

	const size_t tag_bytes = key->inner.digest_bytes, words = (tag_bytes + 3) / 4;

	if (!hashsoc_readable(tag, tag_bytes))
		return -EFAULT;
	if (hashsoc_unlikely(((uintptr_t)tag | tag_bytes) % 4)) {
		right[words - 1] = aligned[words - 1] = 0;
		tag = memcpy(aligned, tag, tag_bytes);
	}

	const int error = hashsoc_hmac(key, data, size, right);

	for (size_t i = 0; !error && i < words; i++) {
		difference |= right[i] ^ ((const any_word *)tag)[i];
		__asm__("" : "+r"(difference)); /* so that the compiler cannot leave the loop early */
	}
	wipe_part(right, tag_bytes);
	if (hashsoc_unlikely(tag == aligned))
		wipe_part(aligned, tag_bytes);
	return error ? error : difference ? -EBADMSG : 0;
}

HOT_REST int hashsoc_hmac_init(struct hashsoc_context *context, const struct hashsoc_hmac_key *key)
{
	if (!is_prepared(key))
		return -EINVAL;
	if (!hashsoc_writable(context, sizeof(*context)))
		return -EFAULT;
	hashsoc_copy(context, &key->inner);
	return 0;
}

static inline bool was_begun_by(const struct hashsoc_context *context, const struct hashsoc_hmac_key *key)
{
	return is_open_for(context, HASHSOC_FOR_HMAC) && context->algorithm == key->inner.algorithm &&
	       context->engine == key->inner.engine && context->key_fingerprint == key->inner.key_fingerprint;
}

HOT_REST int hashsoc_hmac_final(struct hashsoc_context *context, const struct hashsoc_hmac_key *key, void *tag)
{
	if (!is_prepared(key) || !was_begun_by(context, key))
		return -EINVAL;

	int error = check_output(context, tag, context->digest_bytes);

	if (!error && !(error = tag_of(context, NULL, 0, &key->outer, tag)))
		hashsoc_close(context);
	return error;
}
