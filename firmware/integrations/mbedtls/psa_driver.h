/* What the driver's hashes and its HMAC share. */
#ifndef HASHSOC_PSA_DRIVER_H
#define HASHSOC_PSA_DRIVER_H

#include "hashsoc_movable.h"
#include "hashsoc_psa.h"

#include <errno.h>
#include <hashsoc/algorithms.h>
#include <hashsoc/cores.h>
#include <psa/crypto.h>

/* NULL for a hash that the SoC has no core for, or that Mbed TLS's configuration does not want. */
static inline const struct hashsoc_algorithm *algorithm_of(psa_algorithm_t hash)
{
	switch (hash) {
#if defined(PSA_WANT_ALG_SHA_224) && defined(HASHSOC_SHA224_HAS_CORE)
	case PSA_ALG_SHA_224:
		return &hashsoc_sha224;
#endif
#if defined(PSA_WANT_ALG_SHA_256) && defined(HASHSOC_SHA256_HAS_CORE)
	case PSA_ALG_SHA_256:
		return &hashsoc_sha256;
#endif
#if defined(PSA_WANT_ALG_SHA_384) && defined(HASHSOC_SHA384_HAS_CORE)
	case PSA_ALG_SHA_384:
		return &hashsoc_sha384;
#endif
#if defined(PSA_WANT_ALG_SHA_512) && defined(HASHSOC_SHA512_HAS_CORE)
	case PSA_ALG_SHA_512:
		return &hashsoc_sha512;
#endif
#if defined(PSA_WANT_ALG_SHA3_224) && defined(HASHSOC_SHA3_224_HAS_CORE)
	case PSA_ALG_SHA3_224:
		return &hashsoc_sha3_224;
#endif
#if defined(PSA_WANT_ALG_SHA3_256) && defined(HASHSOC_SHA3_256_HAS_CORE)
	case PSA_ALG_SHA3_256:
		return &hashsoc_sha3_256;
#endif
#if defined(PSA_WANT_ALG_SHA3_384) && defined(HASHSOC_SHA3_384_HAS_CORE)
	case PSA_ALG_SHA3_384:
		return &hashsoc_sha3_384;
#endif
#if defined(PSA_WANT_ALG_SHA3_512) && defined(HASHSOC_SHA3_512_HAS_CORE)
	case PSA_ALG_SHA3_512:
		return &hashsoc_sha3_512;
#endif
	default:
		return NULL;
	}
}

/* Never PSA_ERROR_NOT_SUPPORTED, which would hand a failed call to Mbed TLS's software. */
static inline psa_status_t status_of(int error)
{
	if (!error)
		return PSA_SUCCESS;
	return error == -EINVAL || error == -EFAULT ? PSA_ERROR_INVALID_ARGUMENT : PSA_ERROR_HARDWARE_FAILURE;
}

#endif
