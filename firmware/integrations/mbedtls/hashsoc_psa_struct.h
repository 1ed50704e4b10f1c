/* <psa/crypto.h> includes this as MBEDTLS_PSA_CRYPTO_STRUCT_FILE. It gives a hash operation room for the driver's. */
#ifndef HASHSOC_PSA_STRUCT_H
#define HASHSOC_PSA_STRUCT_H

#include "hashsoc_psa.h"

/* psa_dispatch.c sits in front of the built-in hashes, so they must be called even if none is left. */
#define MBEDTLS_PSA_BUILTIN_HASH

/* Mbed TLS's own union of the drivers' operations gets a name that nothing uses. */
#define psa_driver_hash_context_t hashsoc_replaced_hash_context_t
#include <psa/crypto_driver_contexts_primitives.h>
#undef psa_driver_hash_context_t

typedef union {
	unsigned dummy; /* all that PSA_HASH_OPERATION_INIT sets */
	struct {
		bool is_hashsoc;
		union {
			mbedtls_psa_hash_operation_t mbedtls_ctx;
			hashsoc_transparent_hash_operation_t hashsoc_ctx;
		};
	};
} psa_driver_hash_context_t;

#include <psa/crypto_struct.h>

#include "hashsoc_psa_dispatch.h"

#endif
