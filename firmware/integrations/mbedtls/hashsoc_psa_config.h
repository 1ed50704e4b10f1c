/* Turns the PSA driver on. Include it in Mbed TLS's configuration, after the PSA_WANT_ macros. */
#ifndef HASHSOC_PSA_CONFIG_H
#define HASHSOC_PSA_CONFIG_H

#include <hashsoc/cores.h>

/* It changes what every PSA call allows, so it is the application's to define. */
#ifndef MBEDTLS_PSA_ASSUME_EXCLUSIVE_BUFFERS
#error "Define MBEDTLS_PSA_ASSUME_EXCLUSIVE_BUFFERS, or PSA copies each message to the heap before the engine reads it"
#endif

#define MBEDTLS_PSA_CRYPTO_STRUCT_FILE "hashsoc_psa_struct.h"

/* Mbed TLS then leaves its own code out, and sends mbedtls_md_*() through PSA. The hooks of 3.6 are a shorter way. */
#if defined(PSA_WANT_ALG_SHA_224) && defined(HASHSOC_SHA224_HAS_CORE) && !defined(MBEDTLS_SHA256_ALT)
#define MBEDTLS_PSA_ACCEL_ALG_SHA_224
#endif
#if defined(PSA_WANT_ALG_SHA_256) && defined(HASHSOC_SHA256_HAS_CORE) && !defined(MBEDTLS_SHA256_ALT)
#define MBEDTLS_PSA_ACCEL_ALG_SHA_256
#endif
#if defined(PSA_WANT_ALG_SHA_384) && defined(HASHSOC_SHA384_HAS_CORE) && !defined(MBEDTLS_SHA512_ALT)
#define MBEDTLS_PSA_ACCEL_ALG_SHA_384
#endif
#if defined(PSA_WANT_ALG_SHA_512) && defined(HASHSOC_SHA512_HAS_CORE) && !defined(MBEDTLS_SHA512_ALT)
#define MBEDTLS_PSA_ACCEL_ALG_SHA_512
#endif
#if defined(PSA_WANT_ALG_SHA3_224) && defined(HASHSOC_SHA3_224_HAS_CORE)
#define MBEDTLS_PSA_ACCEL_ALG_SHA3_224
#endif
#if defined(PSA_WANT_ALG_SHA3_256) && defined(HASHSOC_SHA3_256_HAS_CORE)
#define MBEDTLS_PSA_ACCEL_ALG_SHA3_256
#endif
#if defined(PSA_WANT_ALG_SHA3_384) && defined(HASHSOC_SHA3_384_HAS_CORE)
#define MBEDTLS_PSA_ACCEL_ALG_SHA3_384
#endif
#if defined(PSA_WANT_ALG_SHA3_512) && defined(HASHSOC_SHA3_512_HAS_CORE)
#define MBEDTLS_PSA_ACCEL_ALG_SHA3_512
#endif

#endif
