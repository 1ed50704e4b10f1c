/* mbedtls_sha256_*() and mbedtls_sha512_*() of Mbed TLS 3.6, with MBEDTLS_SHA256_ALT and MBEDTLS_SHA512_ALT. */
#include "hashsoc_movable.h"

#include <errno.h>
#include <hashsoc/algorithms.h>
#include <mbedtls/error.h>
#include <mbedtls/sha256.h>
#include <mbedtls/sha512.h>

static inline int translate(int error, int bad_input)
{
	if (!error)
		return 0;
	if (error == -EINVAL || error == -EFAULT)
		return bad_input;
	return error == -ENOTSUP ? MBEDTLS_ERR_PLATFORM_FEATURE_UNSUPPORTED : MBEDTLS_ERR_PLATFORM_HW_ACCEL_FAILED;
}

/* The calls of one module, which has a full and a shorter digest. */
#define MODULE(full, shorter, BLOCK_BYTES, BAD_INPUT)                                                                 \
	void mbedtls_##full##_init(mbedtls_##full##_context *ctx)                                                     \
	{                                                                                                             \
		ctx->hash.open = false;                                                                               \
	}                                                                                                             \
                                                                                                                      \
	void mbedtls_##full##_free(mbedtls_##full##_context *ctx)                                                     \
	{                                                                                                             \
		if (ctx)                                                                                              \
			abandon(&ctx->hash);                                                                          \
	}                                                                                                             \
                                                                                                                      \
	void mbedtls_##full##_clone(mbedtls_##full##_context *dst, const mbedtls_##full##_context *src)               \
	{                                                                                                             \
		*dst = *src;                                                                                          \
	}                                                                                                             \
                                                                                                                      \
	int mbedtls_##full##_starts(mbedtls_##full##_context *ctx, int is_shorter)                                    \
	{                                                                                                             \
		if (is_shorter != 0 && is_shorter != 1)                                                               \
			return BAD_INPUT;                                                                             \
		return translate(start(&ctx->hash, is_shorter ? &hashsoc_##shorter : &hashsoc_##full), BAD_INPUT);    \
	}                                                                                                             \
                                                                                                                      \
	int mbedtls_##full##_update(mbedtls_##full##_context *ctx, const unsigned char *input, size_t size)           \
	{                                                                                                             \
		return translate(hashsoc_update(hash_of(&ctx->hash), input, size), BAD_INPUT);                        \
	}                                                                                                             \
                                                                                                                      \
	int mbedtls_##full##_finish(mbedtls_##full##_context *ctx, unsigned char *output)                             \
	{                                                                                                             \
		return translate(finish(&ctx->hash, output), BAD_INPUT);                                              \
	}                                                                                                             \
                                                                                                                      \
	int mbedtls_internal_##full##_process(mbedtls_##full##_context *ctx, const unsigned char block[BLOCK_BYTES])  \
	{                                                                                                             \
		return mbedtls_##full##_update(ctx, block, BLOCK_BYTES);                                              \
	}

#ifdef MBEDTLS_SHA256_ALT
MODULE(sha256, sha224, 64, MBEDTLS_ERR_SHA256_BAD_INPUT_DATA)
#endif

#ifdef MBEDTLS_SHA512_ALT
MODULE(sha512, sha384, 128, MBEDTLS_ERR_SHA512_BAD_INPUT_DATA)
#endif
