/* The hash that a command asks for: plain, of another length, customised or keyed. */
#ifndef HASHSOC_CHOICE_H
#define HASHSOC_CHOICE_H

#include "commands.h"

#define HASHSOC_MAX_OUTPUT_BYTES (1024 * 1024)

/* The words of the command. All but the algorithm may be NULL. */
struct hashsoc_choice_words {
	char *algorithm, *engine, *length, *key, *custom;
	char *mac; /* "hmac" or "kmac", if the command says which a key is for */
};

struct hashsoc_choice {
	const struct hashsoc_algorithm *algorithm;
	enum hashsoc_engine engine;
	uint32_t output_bytes;
	enum hashsoc_construction construction;
	union {
		struct hashsoc_hmac_key key;
		struct hashsoc_cshake start; /* of each cSHAKE or KMAC */
	};
};

/* Prints what is wrong, if anything. Afterwards, wipe the choice. */
int hashsoc_choice_parse(struct hashsoc_choice *choice, const struct hashsoc_choice_words *words);

/* Output past this size is not held, but squeezed as it is printed. */
static inline bool hashsoc_choice_is_long(const struct hashsoc_choice *choice)
{
	return choice->output_bytes > HASHSOC_MAX_DIGEST_BYTES;
}

/* The rest print no error, and return the API's. Any hash fits cSHAKE's context, as its `sponge`. */

/* Completes a choice that has its algorithm, engine and size. A key is KMAC's for SHAKE, and NULL for none. */
int hashsoc_choice_prepare(struct hashsoc_choice *choice, const void *key, size_t key_bytes, const void *custom,
			    size_t custom_bytes);

int hashsoc_choice_begin(const struct hashsoc_choice *choice, struct hashsoc_cshake *context);

/* The whole output or, if it is long, its next `size` bytes. */
int hashsoc_choice_output(const struct hashsoc_choice *choice, struct hashsoc_cshake *context, uint8_t *output,
			   size_t size);

/* Prints the output in hex, and adds the time spent hashing to *cycles. */
int hashsoc_choice_print(const struct hashsoc_choice *choice, struct hashsoc_cshake *context, uint64_t *cycles);

#endif
