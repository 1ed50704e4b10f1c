/* Key derivation over HMAC: PBKDF2 (RFC 8018) and HKDF (RFC 5869). */
#include "engines.h"

#include <string.h>

#define HKDF_MOST_BLOCKS 255

/* `each_block` is the input that every block of the key reads, which the blocks before must not overwrite. */
static int check(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *each_block,
		 size_t size, const void *key, size_t key_bytes)
{
	int error = check_engine(algorithm, engine);

	if (error || (error = check_ranges(each_block, size, key, key_bytes)))
		return error;
	return key_bytes > algorithm->digest_bytes && overlapping(each_block, size, key, key_bytes) ? -EINVAL : 0;
}

/* Copies as much of a block as the key still lacks, and returns how much of the key is then done. */
static size_t append(uint8_t *key, size_t key_bytes, size_t done, const void *block, size_t block_bytes)
{
	const size_t size = key_bytes - done < block_bytes ? key_bytes - done : block_bytes;

	memcpy(key + done, block, size);
	return done + size;
}

static void forget(struct hashsoc_hmac_key *prf, digest_buffer block)
{
	if (prf->inner.algorithm) { /* a failed preparation has wiped it */
		hashsoc_close(&prf->inner);
		hashsoc_close(&prf->outer);
	}
	hashsoc_wipe(block, sizeof(digest_buffer));
}

int hashsoc_pbkdf2(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *password,
		   size_t password_bytes, const void *salt, size_t salt_bytes, uint32_t iterations, void *key,
		   size_t key_bytes)
{
	struct hashsoc_hmac_key prf;
	digest_buffer block;
	uint32_t big_endian_index;
	const struct hashsoc_segment message[] = {{salt, salt_bytes}, {&big_endian_index, 4}};
	int error = iterations ? check(algorithm, engine, salt, salt_bytes, key, key_bytes) : -EINVAL;

	if (error || (error = hashsoc_hmac_prepare(&prf, algorithm, engine, password, password_bytes)))
		return error;
	error = hashsoc_flush(&prf.inner); /* no message here is empty */
	for (size_t index = 1, done = 0; !error && done < key_bytes; index++) {
		big_endian_index = __builtin_bswap32((uint32_t)index);
		if (!(error = ON_ENGINE(engine, repeat_hmac, &prf, message, 2, iterations, block)))
			done = append(key, key_bytes, done, block, algorithm->digest_bytes);
	}
	forget(&prf, block);
	return error;
}

int hashsoc_hkdf(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *secret,
		 size_t secret_bytes, const void *salt, size_t salt_bytes, const void *info, size_t info_bytes,
		 void *key, size_t key_bytes)
{
	struct hashsoc_hmac_key prf;
	digest_buffer block;
	uint8_t index = 1;
	struct hashsoc_segment message[] = {{block, 0}, {info, info_bytes}, {&index, 1}};

	if (algorithm && key_bytes > HKDF_MOST_BLOCKS * (size_t)algorithm->digest_bytes)
		return -EINVAL;

	int error = check(algorithm, engine, info, info_bytes, key, key_bytes);

	/* An absent salt is a digest's worth of zeros, which HMAC pads to the same key as no bytes. */
	if (error || (error = hashsoc_hmac_prepare(&prf, algorithm, engine, salt, salt_bytes)))
		return error;
	if (!(error = hashsoc_hmac(&prf, secret, secret_bytes, block)))
		error = hashsoc_hmac_prepare(&prf, algorithm, engine, block, algorithm->digest_bytes);
	for (size_t done = 0; !error && done < key_bytes; index++) {
		if (!(error = ON_ENGINE(engine, repeat_hmac, &prf, message, 3, 1, block)))
			done = append(key, key_bytes, done, block, algorithm->digest_bytes);
		message[0].size = algorithm->digest_bytes;
	}
	forget(&prf, block);
	return error;
}
