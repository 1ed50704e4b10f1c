/* The context behind each of Mbed TLS's hashes. Its fields are private. */
#ifndef HASHSOC_MBEDTLS_H
#define HASHSOC_MBEDTLS_H

#include <hashsoc/hashsoc.h>

/* The engine needs a context aligned to 8. Mbed TLS's allocator aligns to 4, and any context may be moved. */
struct hashsoc_mbedtls_context {
	bool open;
	uint8_t first_word; /* of the open hash: 0 or 1 */
	uint32_t words[sizeof(struct hashsoc_context) / 4 + 1];
};

#endif
