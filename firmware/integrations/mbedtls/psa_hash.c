/* The PSA driver's hashes. */
#include "psa_driver.h"

static inline psa_status_t output_status(int error, size_t size, size_t *length)
{
	*length = error ? 0 : size;
	return status_of(error);
}

psa_status_t hashsoc_transparent_hash_compute(psa_algorithm_t alg, const uint8_t *input, size_t input_length,
					      uint8_t *hash, size_t hash_size, size_t *hash_length)
{
	const struct hashsoc_algorithm *const algorithm = algorithm_of(alg);

	if (!algorithm)
		return PSA_ERROR_NOT_SUPPORTED;
	if (hash_size < algorithm->digest_bytes)
		return PSA_ERROR_BUFFER_TOO_SMALL;

	const int error = hashsoc_hash(algorithm, HASHSOC_MBEDTLS_ENGINE, input, input_length, hash);

	return output_status(error, algorithm->digest_bytes, hash_length);
}

psa_status_t hashsoc_transparent_hash_setup(hashsoc_transparent_hash_operation_t *operation, psa_algorithm_t alg)
{
	const struct hashsoc_algorithm *const algorithm = algorithm_of(alg);

	if (!algorithm)
		return PSA_ERROR_NOT_SUPPORTED;
	operation->digest_bytes = algorithm->digest_bytes;
	return status_of(start(&operation->hash, algorithm));
}

psa_status_t hashsoc_transparent_hash_clone(const hashsoc_transparent_hash_operation_t *source,
					    hashsoc_transparent_hash_operation_t *target)
{
	*target = *source;
	return PSA_SUCCESS;
}

psa_status_t hashsoc_transparent_hash_update(hashsoc_transparent_hash_operation_t *operation, const uint8_t *input,
					     size_t input_length)
{
	return status_of(hashsoc_update(hash_of(&operation->hash), input, input_length));
}

psa_status_t hashsoc_transparent_hash_finish(hashsoc_transparent_hash_operation_t *operation, uint8_t *hash,
					     size_t hash_size, size_t *hash_length)
{
	psa_status_t status = PSA_ERROR_BUFFER_TOO_SMALL;

	if (hash_size >= operation->digest_bytes)
		status = output_status(finish(&operation->hash, hash), operation->digest_bytes, hash_length);
	abandon(&operation->hash); /* the interface does not promise an abort after a finish */
	return status;
}

psa_status_t hashsoc_transparent_hash_abort(hashsoc_transparent_hash_operation_t *operation)
{
	abandon(&operation->hash);
	return PSA_SUCCESS;
}
