/* The hash that a command asks for: plain, of another length, or keyed. */
#ifndef HASHSOC_REQUEST_H
#define HASHSOC_REQUEST_H

#include "commands.h"

#define HASHSOC_MAX_OUTPUT_BYTES (1024 * 1024)

/* The words of the command. All but the algorithm may be NULL. */
struct hashsoc_request_words {
	char *algorithm, *engine, *length, *key;
};

struct hashsoc_request {
	const struct hashsoc_algorithm *algorithm;
	enum hashsoc_engine engine;
	uint32_t output_bytes;
	bool has_key;
	struct hashsoc_hmac_key key;
};

/* Prints what is wrong, if anything. Afterwards, wipe the request. */
int hashsoc_request_parse(struct hashsoc_request *request, const struct hashsoc_request_words *words);

/* Output past this size is not held, but squeezed as it is printed. */
static inline bool hashsoc_request_is_long(const struct hashsoc_request *request)
{
	return request->output_bytes > HASHSOC_MAX_DIGEST_BYTES;
}

/* These three print no error, and return the API's. Between the first and another goes hashsoc_update(). */
int hashsoc_request_begin(const struct hashsoc_request *request, struct hashsoc_context *context);

/* Not for long output. */
int hashsoc_request_end(const struct hashsoc_request *request, struct hashsoc_context *context, uint8_t *output);

/* Prints the output in hex, and adds the time spent hashing to *cycles. */
int hashsoc_request_print(const struct hashsoc_request *request, struct hashsoc_context *context, uint64_t *cycles);

#endif
