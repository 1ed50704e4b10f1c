/* Key derivation over HMAC: PBKDF2 (RFC 8018) and HKDF (RFC 5869). */
#include "engines.h"

#include <string.h>

#define HKDF_MOST_BLOCKS 255
#define FEW_BLOCKS 3 /* for so many HMACs, the hardware hashes the pads again faster than it saves their states */

/* `each_block` is the input that every block of the key reads, which the blocks before must not overwrite. */
static HOT_KDF int check(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *each_block,
			 size_t size, const void *key, size_t key_bytes)
{
	int error = check_engine(algorithm, engine);

	if (error || (error = check_ranges(each_block, size, key, key_bytes)))
		return error;
	return key_bytes > algorithm->digest_bytes && overlapping(each_block, size, key, key_bytes) ? -EINVAL : 0;
}

/* Absorbs both pads, unless the key is used too little to gain by that. No message here is empty. */
static HOT_KDF int settle(struct hashsoc_hmac_key *prf, size_t key_bytes, uint32_t iterations)
{
	const size_t few = prf->inner.engine == HASHSOC_HW ? FEW_BLOCKS : 1;

	if (iterations == 1 && key_bytes <= few * prf->inner.digest_bytes)
		return 0;
	return hashsoc_flush(&prf->inner) ?: hashsoc_flush(&prf->outer);
}

/* The next block of the key, which lacks `size` bytes. A last one that is cut short goes through `spare`. */
static HOT_KDF int derive(const struct hashsoc_hmac_key *prf, const struct hashsoc_segment *message, size_t count,
			  uint32_t iterations, uint8_t *key, size_t size, digest_buffer spare)
{
	if (hashsoc_likely(size >= prf->inner.digest_bytes))
		return ON_ENGINE(prf->inner.engine, repeat_hmac, prf, message, count, iterations, key);

	const int error = ON_ENGINE(prf->inner.engine, repeat_hmac, prf, message, count, iterations, spare);

	if (!error)
		memcpy(key, spare, size);
	return error;
}

static HOT_KDF void forget(struct hashsoc_hmac_key *prf, digest_buffer block)
{
	hashsoc_close(&prf->inner);
	hashsoc_close(&prf->outer);
	wipe_part(block, sizeof(digest_buffer));
}

HOT_KDF int hashsoc_pbkdf2(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *password,
			   size_t password_bytes, const void *salt, size_t salt_bytes, uint32_t iterations, void *key,
			   size_t key_bytes)
{
	struct hashsoc_hmac_key prf;
	digest_buffer block;
	uint32_t big_endian_index;
	const struct hashsoc_segment message[] = {{salt, salt_bytes}, {&big_endian_index, 4}};
	int error = iterations ? check(algorithm, engine, salt, salt_bytes, key, key_bytes) : -EINVAL;

	if (error || (error = hashsoc_lay_pads(&prf, algorithm, engine, password, password_bytes)))
		return error;
	error = settle(&prf, key_bytes, iterations);
	for (size_t index = 1, done = 0; !error && done < key_bytes; index++, done += algorithm->digest_bytes) {
		big_endian_index = __builtin_bswap32((uint32_t)index);
		error = derive(&prf, message, 2, iterations, (uint8_t *)key + done, key_bytes - done, block);
	}
	forget(&prf, block);
	return error;
}

HOT_KDF int hashsoc_hkdf(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *secret,
			 size_t secret_bytes, const void *salt, size_t salt_bytes, const void *info, size_t info_bytes,
			 void *key, size_t key_bytes)
{
	struct hashsoc_hmac_key prf;
	digest_buffer block;
	uint8_t index = 1;
	struct hashsoc_segment message[] = {{NULL, 0}, {info, info_bytes}, {&index, 1}};

	if (algorithm && key_bytes > HKDF_MOST_BLOCKS * (size_t)algorithm->digest_bytes)
		return -EINVAL;

	int error = check(algorithm, engine, info, info_bytes, key, key_bytes);

	/* An absent salt is a digest's worth of zeros, which HMAC pads to the same key as no bytes. */
	if (error || (error = hashsoc_lay_pads(&prf, algorithm, engine, salt, salt_bytes)))
		return error;
	error = hashsoc_hmac(&prf, secret, secret_bytes, block) ?:
		hashsoc_lay_pads(&prf, algorithm, engine, block, algorithm->digest_bytes) ?: settle(&prf, key_bytes, 1);
	for (size_t done = 0; !error && done < key_bytes; index++, done += algorithm->digest_bytes) {
		error = derive(&prf, message, 3, 1, (uint8_t *)key + done, key_bytes - done, block);
		message[0] = (struct hashsoc_segment){(uint8_t *)key + done, algorithm->digest_bytes};
	}
	forget(&prf, block);
	return error;
}
