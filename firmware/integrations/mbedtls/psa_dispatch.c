/* Offers each call to the driver, and then to Mbed TLS's built-in one. hashsoc_psa_dispatch.h sends the calls here. */
#include <psa/crypto.h>

#ifndef HASHSOC_PSA_DISPATCH_H
#error "Include hashsoc_psa_config.h in Mbed TLS's configuration"
#endif

/* The built-in entry points are declared in a private header, with the same types as ours. */
#define BUILTIN(name) extern __typeof__(hashsoc_dispatch_##name) mbedtls_psa_##name

BUILTIN(hash_compute);
BUILTIN(hash_setup);
BUILTIN(hash_clone);
BUILTIN(hash_update);
BUILTIN(hash_finish);
BUILTIN(hash_abort);

static inline psa_driver_hash_context_t *context_of(const mbedtls_psa_hash_operation_t *builtin)
{
	return (psa_driver_hash_context_t *)((uintptr_t)builtin - offsetof(psa_driver_hash_context_t, mbedtls_ctx));
}

psa_status_t hashsoc_dispatch_hash_compute(psa_algorithm_t alg, const uint8_t *input, size_t input_length,
					   uint8_t *hash, size_t hash_size, size_t *hash_length)
{
	const psa_status_t status = hashsoc_transparent_hash_compute(alg, input, input_length, hash, hash_size, hash_length);

	if (status != PSA_ERROR_NOT_SUPPORTED)
		return status;
	return mbedtls_psa_hash_compute(alg, input, input_length, hash, hash_size, hash_length);
}

psa_status_t hashsoc_dispatch_hash_setup(mbedtls_psa_hash_operation_t *builtin, psa_algorithm_t alg)
{
	psa_driver_hash_context_t *const context = context_of(builtin);
	const psa_status_t status = hashsoc_transparent_hash_setup(&context->hashsoc_ctx, alg);

	context->is_hashsoc = status != PSA_ERROR_NOT_SUPPORTED;
	return context->is_hashsoc ? status : mbedtls_psa_hash_setup(builtin, alg);
}

psa_status_t hashsoc_dispatch_hash_clone(const mbedtls_psa_hash_operation_t *builtin_source,
					 mbedtls_psa_hash_operation_t *builtin_target)
{
	psa_driver_hash_context_t *const source = context_of(builtin_source), *const target = context_of(builtin_target);

	target->is_hashsoc = source->is_hashsoc;
	if (source->is_hashsoc)
		return hashsoc_transparent_hash_clone(&source->hashsoc_ctx, &target->hashsoc_ctx);
	return mbedtls_psa_hash_clone(builtin_source, builtin_target);
}

psa_status_t hashsoc_dispatch_hash_update(mbedtls_psa_hash_operation_t *builtin, const uint8_t *input,
					  size_t input_length)
{
	psa_driver_hash_context_t *const context = context_of(builtin);

	if (context->is_hashsoc)
		return hashsoc_transparent_hash_update(&context->hashsoc_ctx, input, input_length);
	return mbedtls_psa_hash_update(builtin, input, input_length);
}

psa_status_t hashsoc_dispatch_hash_finish(mbedtls_psa_hash_operation_t *builtin, uint8_t *hash, size_t hash_size,
					  size_t *hash_length)
{
	psa_driver_hash_context_t *const context = context_of(builtin);

	if (context->is_hashsoc)
		return hashsoc_transparent_hash_finish(&context->hashsoc_ctx, hash, hash_size, hash_length);
	return mbedtls_psa_hash_finish(builtin, hash, hash_size, hash_length);
}

psa_status_t hashsoc_dispatch_hash_abort(mbedtls_psa_hash_operation_t *builtin)
{
	psa_driver_hash_context_t *const context = context_of(builtin);

	if (context->is_hashsoc)
		return hashsoc_transparent_hash_abort(&context->hashsoc_ctx);
	return mbedtls_psa_hash_abort(builtin);
}

#ifdef MBEDTLS_PSA_BUILTIN_MAC

BUILTIN(mac_compute);
BUILTIN(mac_sign_setup);
BUILTIN(mac_verify_setup);
BUILTIN(mac_update);
BUILTIN(mac_sign_finish);
BUILTIN(mac_verify_finish);
BUILTIN(mac_abort);

/* The driver's operation takes the place of the built-in HMAC's, under a value of `alg` that no MAC has. */
#define IS_HASHSOC PSA_ALG_VENDOR_FLAG
#define OWNER(builtin) ((builtin)->MBEDTLS_PRIVATE(alg))
#define OURS(builtin) ((hashsoc_transparent_mac_operation_t *)&(builtin)->MBEDTLS_PRIVATE(ctx))

#ifdef PSA_WANT_ALG_HMAC
_Static_assert(sizeof(hashsoc_transparent_mac_operation_t) <= sizeof(mbedtls_psa_hmac_operation_t),
	       "a MAC operation has no room for the driver's");
#endif

psa_status_t hashsoc_dispatch_mac_compute(const psa_key_attributes_t *attributes, const uint8_t *key, size_t key_size,
					  psa_algorithm_t alg, const uint8_t *input, size_t input_length, uint8_t *mac,
					  size_t mac_size, size_t *mac_length)
{
	const psa_status_t status =
		hashsoc_transparent_mac_compute(attributes, key, key_size, alg, input, input_length, mac, mac_size, mac_length);

	if (status != PSA_ERROR_NOT_SUPPORTED)
		return status;
	return mbedtls_psa_mac_compute(attributes, key, key_size, alg, input, input_length, mac, mac_size, mac_length);
}

static inline psa_status_t claim(mbedtls_psa_mac_operation_t *builtin, psa_status_t status_of_setup)
{
	if (status_of_setup == PSA_SUCCESS)
		OWNER(builtin) = IS_HASHSOC;
	return status_of_setup;
}

psa_status_t hashsoc_dispatch_mac_sign_setup(mbedtls_psa_mac_operation_t *builtin,
					     const psa_key_attributes_t *attributes, const uint8_t *key,
					     size_t key_size, psa_algorithm_t alg)
{
	const psa_status_t status = hashsoc_transparent_mac_sign_setup(OURS(builtin), attributes, key, key_size, alg);

	if (status != PSA_ERROR_NOT_SUPPORTED)
		return claim(builtin, status);
	return mbedtls_psa_mac_sign_setup(builtin, attributes, key, key_size, alg);
}

psa_status_t hashsoc_dispatch_mac_verify_setup(mbedtls_psa_mac_operation_t *builtin,
					       const psa_key_attributes_t *attributes, const uint8_t *key,
					       size_t key_size, psa_algorithm_t alg)
{
	const psa_status_t status = hashsoc_transparent_mac_verify_setup(OURS(builtin), attributes, key, key_size, alg);

	if (status != PSA_ERROR_NOT_SUPPORTED)
		return claim(builtin, status);
	return mbedtls_psa_mac_verify_setup(builtin, attributes, key, key_size, alg);
}

psa_status_t hashsoc_dispatch_mac_update(mbedtls_psa_mac_operation_t *builtin, const uint8_t *input,
					 size_t input_length)
{
	if (OWNER(builtin) == IS_HASHSOC)
		return hashsoc_transparent_mac_update(OURS(builtin), input, input_length);
	return mbedtls_psa_mac_update(builtin, input, input_length);
}

psa_status_t hashsoc_dispatch_mac_sign_finish(mbedtls_psa_mac_operation_t *builtin, uint8_t *mac, size_t mac_size,
					      size_t *mac_length)
{
	if (OWNER(builtin) == IS_HASHSOC)
		return hashsoc_transparent_mac_sign_finish(OURS(builtin), mac, mac_size, mac_length);
	return mbedtls_psa_mac_sign_finish(builtin, mac, mac_size, mac_length);
}

psa_status_t hashsoc_dispatch_mac_verify_finish(mbedtls_psa_mac_operation_t *builtin, const uint8_t *mac,
						size_t mac_length)
{
	if (OWNER(builtin) == IS_HASHSOC)
		return hashsoc_transparent_mac_verify_finish(OURS(builtin), mac, mac_length);
	return mbedtls_psa_mac_verify_finish(builtin, mac, mac_length);
}

psa_status_t hashsoc_dispatch_mac_abort(mbedtls_psa_mac_operation_t *builtin)
{
	if (OWNER(builtin) != IS_HASHSOC)
		return mbedtls_psa_mac_abort(builtin);
	OWNER(builtin) = PSA_ALG_NONE;
	return hashsoc_transparent_mac_abort(OURS(builtin));
}

#endif
