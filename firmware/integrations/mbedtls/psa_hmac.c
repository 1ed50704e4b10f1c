/*
 * The PSA driver's HMAC (FIPS 198-1).
 *
 * PSA hands over the bare key for each message, so a prepared key would serve once, and would not fit an operation.
 * Two plain hashes take less time and less stack.
 */
#include "psa_driver.h"

#include <mbedtls/constant_time.h>

#define INNER_PAD 0x36363636u
#define OUTER_PAD 0x5c5c5c5cu

typedef uint64_t digest_buffer[HASHSOC_MAX_DIGEST_BYTES / 8];

static inline const struct hashsoc_algorithm *hash_beneath(psa_algorithm_t alg)
{
#ifdef PSA_WANT_ALG_HMAC
	if (PSA_ALG_IS_HMAC(alg))
		return algorithm_of(PSA_ALG_HMAC_GET_HASH(alg));
#endif
	(void)alg;
	return NULL;
}

/* The core has checked that a truncated tag is no longer than the digest. */
static inline size_t tag_bytes_of(psa_algorithm_t alg, const struct hashsoc_algorithm *algorithm)
{
	return PSA_MAC_TRUNCATED_LENGTH(alg) ?: algorithm->digest_bytes;
}

/* Every block is a multiple of 8 bytes. */
static inline void flip(const struct hashsoc_algorithm *algorithm, uint32_t *pad, uint32_t bits)
{
	for (const uint32_t *const end = pad + algorithm->block_bytes / 4; pad != end; pad += 2) {
		pad[0] ^= bits;
		pad[1] ^= bits;
	}
}

static int lay_inner_pad(const struct hashsoc_algorithm *algorithm, uint32_t *pad, const uint8_t *key, size_t key_bytes)
{
	int error = 0;

	memset(pad, 0, algorithm->block_bytes);
	if (key_bytes > algorithm->block_bytes)
		error = hashsoc_hash(algorithm, HASHSOC_MBEDTLS_ENGINE, key, key_bytes, pad);
	else if (key_bytes)
		memcpy(pad, key, key_bytes);
	flip(algorithm, pad, INNER_PAD);
	return error;
}

static inline int hash_after(const struct hashsoc_algorithm *algorithm, const uint32_t *pad, const void *data,
			     size_t size, void *digest)
{
	const struct hashsoc_segment segments[] = {{pad, algorithm->block_bytes}, {data, size}};

	return hashsoc_hash_segments(algorithm, HASHSOC_MBEDTLS_ENGINE, segments, 2, digest);
}

/* Turns the inner pad into the outer one, and the inner digest into the tag. */
static int outer_hash(const struct hashsoc_algorithm *algorithm, uint32_t *pad, void *digest)
{
	flip(algorithm, pad, INNER_PAD ^ OUTER_PAD);
	return hash_after(algorithm, pad, digest, algorithm->digest_bytes, digest);
}

/* Gives the tag out unless the HMAC has failed, and wipes the digest. */
static psa_status_t give(int error, digest_buffer digest, size_t tag_bytes, uint8_t *mac, size_t mac_size,
			 size_t *mac_length)
{
	const psa_status_t status = mac_size < tag_bytes ? PSA_ERROR_BUFFER_TOO_SMALL : status_of(error);

	if (status == PSA_SUCCESS) {
		memcpy(mac, digest, tag_bytes);
		*mac_length = tag_bytes;
	}
	hashsoc_wipe(digest, sizeof(digest_buffer));
	return status;
}

psa_status_t hashsoc_transparent_mac_compute(const psa_key_attributes_t *attributes, const uint8_t *key_buffer,
					     size_t key_buffer_size, psa_algorithm_t alg, const uint8_t *input,
					     size_t input_length, uint8_t *mac, size_t mac_size, size_t *mac_length)
{
	const struct hashsoc_algorithm *const algorithm = hash_beneath(alg);
	uint32_t pad[PSA_HMAC_MAX_HASH_BLOCK_SIZE / 4];
	digest_buffer digest;

	(void)attributes;
	if (!algorithm)
		return PSA_ERROR_NOT_SUPPORTED;

	const int error = lay_inner_pad(algorithm, pad, key_buffer, key_buffer_size)
				  ?: hash_after(algorithm, pad, input, input_length, digest)
				  ?: outer_hash(algorithm, pad, digest);

	hashsoc_wipe(pad, algorithm->block_bytes);
	return give(error, digest, tag_bytes_of(alg, algorithm), mac, mac_size, mac_length);
}

psa_status_t hashsoc_transparent_mac_sign_setup(hashsoc_transparent_mac_operation_t *operation,
						const psa_key_attributes_t *attributes, const uint8_t *key_buffer,
						size_t key_buffer_size, psa_algorithm_t alg)
{
	const struct hashsoc_algorithm *const algorithm = hash_beneath(alg);

	(void)attributes;
	if (!algorithm)
		return PSA_ERROR_NOT_SUPPORTED;
	operation->algorithm = algorithm;
	operation->tag_bytes = tag_bytes_of(alg, algorithm);

	const int error = lay_inner_pad(algorithm, operation->pad, key_buffer, key_buffer_size)
				  ?: start(&operation->hash, algorithm)
				  ?: hashsoc_update(hash_of(&operation->hash), operation->pad, algorithm->block_bytes);

	if (error) /* the core does not abort a setup that has failed */
		hashsoc_transparent_mac_abort(operation);
	return status_of(error);
}

psa_status_t hashsoc_transparent_mac_verify_setup(hashsoc_transparent_mac_operation_t *operation,
						  const psa_key_attributes_t *attributes, const uint8_t *key_buffer,
						  size_t key_buffer_size, psa_algorithm_t alg)
{
	return hashsoc_transparent_mac_sign_setup(operation, attributes, key_buffer, key_buffer_size, alg);
}

psa_status_t hashsoc_transparent_mac_update(hashsoc_transparent_mac_operation_t *operation, const uint8_t *input,
					    size_t input_length)
{
	return status_of(hashsoc_update(hash_of(&operation->hash), input, input_length));
}

psa_status_t hashsoc_transparent_mac_sign_finish(hashsoc_transparent_mac_operation_t *operation, uint8_t *mac,
						 size_t mac_size, size_t *mac_length)
{
	digest_buffer digest;
	const int error = finish(&operation->hash, digest) ?: outer_hash(operation->algorithm, operation->pad, digest);

	hashsoc_transparent_mac_abort(operation); /* the interface does not promise an abort after a finish */
	return give(error, digest, operation->tag_bytes, mac, mac_size, mac_length);
}

psa_status_t hashsoc_transparent_mac_verify_finish(hashsoc_transparent_mac_operation_t *operation, const uint8_t *mac,
						   size_t mac_length)
{
	uint8_t right[HASHSOC_MAX_DIGEST_BYTES];
	size_t right_length;
	psa_status_t status = hashsoc_transparent_mac_sign_finish(operation, right, sizeof(right), &right_length);

	if (!status && (mac_length != right_length || mbedtls_ct_memcmp(mac, right, right_length)))
		status = PSA_ERROR_INVALID_SIGNATURE;
	hashsoc_wipe(right, sizeof(right));
	return status;
}

psa_status_t hashsoc_transparent_mac_abort(hashsoc_transparent_mac_operation_t *operation)
{
	abandon(&operation->hash);
	hashsoc_wipe(operation->pad, sizeof(operation->pad));
	return PSA_SUCCESS;
}
