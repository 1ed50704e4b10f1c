/* A hash in a context that Mbed TLS may move, or align to 4 only. For the glue's own files. */
#ifndef HASHSOC_MOVABLE_H
#define HASHSOC_MOVABLE_H

#include "hashsoc_mbedtls.h"

#include <string.h>

#ifndef HASHSOC_MBEDTLS_ENGINE
#define HASHSOC_MBEDTLS_ENGINE HASHSOC_HW
#endif

static inline uint8_t aligned_word(const struct hashsoc_mbedtls_context *context)
{
	return (uintptr_t)context->words / 4 % 2;
}

/* NULL, which every call refuses, if none is open. */
static inline struct hashsoc_context *hash_of(struct hashsoc_mbedtls_context *context)
{
	const uint8_t first = aligned_word(context);

	if (!context->open)
		return NULL;
	if (first != context->first_word) {
		memmove(context->words + first, context->words + context->first_word, sizeof(struct hashsoc_context));
		context->words[first ? 0 : sizeof(struct hashsoc_context) / 4] = 0; /* the word that was left */
		context->first_word = first;
	}
	return (struct hashsoc_context *)(context->words + first);
}

/* An ended hash has wiped itself. */
static inline void abandon(struct hashsoc_mbedtls_context *context)
{
	if (context->open)
		hashsoc_wipe(context, sizeof(*context));
}

static inline int start(struct hashsoc_mbedtls_context *context, const struct hashsoc_algorithm *algorithm)
{
	abandon(context);
	context->first_word = aligned_word(context);

	const int error = hashsoc_init((void *)(context->words + context->first_word), algorithm, HASHSOC_MBEDTLS_ENGINE);

	context->open = !error;
	return error;
}

static inline int finish(struct hashsoc_mbedtls_context *context, void *digest)
{
	const int error = hashsoc_final(hash_of(context), digest);

	if (!error)
		context->open = false;
	return error;
}

#endif
