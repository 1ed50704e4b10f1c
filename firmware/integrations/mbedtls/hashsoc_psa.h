/*
 * A transparent driver with the prefix hashsoc_transparent, as TF-PSA-Crypto's "PSA Cryptoprocessor Driver Interface"
 * defines one. It has SHA-2, SHA-3 and HMAC over them, in one call and in parts.
 *
 * PSA_ERROR_NOT_SUPPORTED means only that the algorithm is not the driver's, so the core may fall back.
 */
#ifndef HASHSOC_PSA_H
#define HASHSOC_PSA_H

#include "hashsoc_mbedtls.h"

#include <psa/crypto_driver_common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An operation may be copied byte by byte. Its fields are private. */
typedef struct {
	struct hashsoc_mbedtls_context hash;
	size_t digest_bytes;
} hashsoc_transparent_hash_operation_t;

typedef struct {
	struct hashsoc_mbedtls_context hash;
	const struct hashsoc_algorithm *algorithm;
	uint32_t pad[PSA_HMAC_MAX_HASH_BLOCK_SIZE / 4];
	size_t tag_bytes;
} hashsoc_transparent_mac_operation_t;

psa_status_t hashsoc_transparent_hash_compute(psa_algorithm_t alg, const uint8_t *input, size_t input_length,
					      uint8_t *hash, size_t hash_size, size_t *hash_length);

psa_status_t hashsoc_transparent_hash_setup(hashsoc_transparent_hash_operation_t *operation, psa_algorithm_t alg);
psa_status_t hashsoc_transparent_hash_clone(const hashsoc_transparent_hash_operation_t *source,
					    hashsoc_transparent_hash_operation_t *target);
psa_status_t hashsoc_transparent_hash_update(hashsoc_transparent_hash_operation_t *operation, const uint8_t *input,
					     size_t input_length);
psa_status_t hashsoc_transparent_hash_finish(hashsoc_transparent_hash_operation_t *operation, uint8_t *hash,
					     size_t hash_size, size_t *hash_length);
psa_status_t hashsoc_transparent_hash_abort(hashsoc_transparent_hash_operation_t *operation);

psa_status_t hashsoc_transparent_mac_compute(const psa_key_attributes_t *attributes, const uint8_t *key_buffer,
					     size_t key_buffer_size, psa_algorithm_t alg, const uint8_t *input,
					     size_t input_length, uint8_t *mac, size_t mac_size, size_t *mac_length);

psa_status_t hashsoc_transparent_mac_sign_setup(hashsoc_transparent_mac_operation_t *operation,
						const psa_key_attributes_t *attributes, const uint8_t *key_buffer,
						size_t key_buffer_size, psa_algorithm_t alg);
psa_status_t hashsoc_transparent_mac_verify_setup(hashsoc_transparent_mac_operation_t *operation,
						  const psa_key_attributes_t *attributes, const uint8_t *key_buffer,
						  size_t key_buffer_size, psa_algorithm_t alg);
psa_status_t hashsoc_transparent_mac_update(hashsoc_transparent_mac_operation_t *operation, const uint8_t *input,
					    size_t input_length);
psa_status_t hashsoc_transparent_mac_sign_finish(hashsoc_transparent_mac_operation_t *operation, uint8_t *mac,
						 size_t mac_size, size_t *mac_length);
psa_status_t hashsoc_transparent_mac_verify_finish(hashsoc_transparent_mac_operation_t *operation, const uint8_t *mac,
						   size_t mac_length);
psa_status_t hashsoc_transparent_mac_abort(hashsoc_transparent_mac_operation_t *operation);

#ifdef __cplusplus
}
#endif

#endif
