/*
 * Puts the driver in front of Mbed TLS's built-in one, with no change to the library.
 *
 * Mbed TLS generates no dispatch for hashes or MACs: it expects psa_crypto_driver_wrappers.h to be edited by hand.
 * Instead, these macros rename that file's calls of the built-in driver, and leave the driver's own definitions alone.
 * The linker's --wrap would do the same, but not under -flto.
 */
#ifndef HASHSOC_PSA_DISPATCH_H
#define HASHSOC_PSA_DISPATCH_H

/* The callers have included a header that the built-in driver has not. Its guard has two names, by the version. */
#define HASHSOC_DISPATCHED(name)                                                                          \
	HASHSOC_IF_INCLUDED(PSA_CRYPTO_DRIVER_WRAPPERS_NO_STATIC_H, hashsoc_dispatch_##name,              \
			    HASHSOC_IF_INCLUDED(TF_PSA_CRYPTO_PSA_CRYPTO_DRIVER_WRAPPERS_NO_STATIC_H,     \
						hashsoc_dispatch_##name, mbedtls_psa_##name))

/* A guard that is defined expands to nothing, so HASHSOC_COMMA meets its parentheses and shifts the choice. */
#define HASHSOC_IF_INCLUDED(guard, then, otherwise) HASHSOC_EXPANDED(HASHSOC_COMMA guard() then, otherwise, )
#define HASHSOC_COMMA() ,
#define HASHSOC_EXPANDED(...) HASHSOC_SECOND(__VA_ARGS__)
#define HASHSOC_SECOND(first, second, ...) second

#define mbedtls_psa_hash_compute HASHSOC_DISPATCHED(hash_compute)
#define mbedtls_psa_hash_setup HASHSOC_DISPATCHED(hash_setup)
#define mbedtls_psa_hash_clone HASHSOC_DISPATCHED(hash_clone)
#define mbedtls_psa_hash_update HASHSOC_DISPATCHED(hash_update)
#define mbedtls_psa_hash_finish HASHSOC_DISPATCHED(hash_finish)
#define mbedtls_psa_hash_abort HASHSOC_DISPATCHED(hash_abort)
#define mbedtls_psa_mac_compute HASHSOC_DISPATCHED(mac_compute)
#define mbedtls_psa_mac_sign_setup HASHSOC_DISPATCHED(mac_sign_setup)
#define mbedtls_psa_mac_verify_setup HASHSOC_DISPATCHED(mac_verify_setup)
#define mbedtls_psa_mac_update HASHSOC_DISPATCHED(mac_update)
#define mbedtls_psa_mac_sign_finish HASHSOC_DISPATCHED(mac_sign_finish)
#define mbedtls_psa_mac_verify_finish HASHSOC_DISPATCHED(mac_verify_finish)
#define mbedtls_psa_mac_abort HASHSOC_DISPATCHED(mac_abort)

psa_status_t hashsoc_dispatch_hash_compute(psa_algorithm_t alg, const uint8_t *input, size_t input_length,
					   uint8_t *hash, size_t hash_size, size_t *hash_length);
psa_status_t hashsoc_dispatch_hash_setup(mbedtls_psa_hash_operation_t *builtin, psa_algorithm_t alg);
psa_status_t hashsoc_dispatch_hash_clone(const mbedtls_psa_hash_operation_t *builtin_source,
					 mbedtls_psa_hash_operation_t *builtin_target);
psa_status_t hashsoc_dispatch_hash_update(mbedtls_psa_hash_operation_t *builtin, const uint8_t *input,
					  size_t input_length);
psa_status_t hashsoc_dispatch_hash_finish(mbedtls_psa_hash_operation_t *builtin, uint8_t *hash, size_t hash_size,
					  size_t *hash_length);
psa_status_t hashsoc_dispatch_hash_abort(mbedtls_psa_hash_operation_t *builtin);

psa_status_t hashsoc_dispatch_mac_compute(const psa_key_attributes_t *attributes, const uint8_t *key, size_t key_size,
					  psa_algorithm_t alg, const uint8_t *input, size_t input_length, uint8_t *mac,
					  size_t mac_size, size_t *mac_length);
psa_status_t hashsoc_dispatch_mac_sign_setup(mbedtls_psa_mac_operation_t *builtin,
					     const psa_key_attributes_t *attributes, const uint8_t *key,
					     size_t key_size, psa_algorithm_t alg);
psa_status_t hashsoc_dispatch_mac_verify_setup(mbedtls_psa_mac_operation_t *builtin,
					       const psa_key_attributes_t *attributes, const uint8_t *key,
					       size_t key_size, psa_algorithm_t alg);
psa_status_t hashsoc_dispatch_mac_update(mbedtls_psa_mac_operation_t *builtin, const uint8_t *input,
					 size_t input_length);
psa_status_t hashsoc_dispatch_mac_sign_finish(mbedtls_psa_mac_operation_t *builtin, uint8_t *mac, size_t mac_size,
					      size_t *mac_length);
psa_status_t hashsoc_dispatch_mac_verify_finish(mbedtls_psa_mac_operation_t *builtin, const uint8_t *mac,
						size_t mac_length);
psa_status_t hashsoc_dispatch_mac_abort(mbedtls_psa_mac_operation_t *builtin);

#endif
