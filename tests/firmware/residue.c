/* Searches for what each kind of call in software leaves of its secret. The other side is test_residue.py. */
#include <hashsoc/hashsoc.h>
#include <stdio.h>

#include "software.h"

#define STACK_WORDS 1280

/* All that the caller owns. It wipes only what the API leaves to it. */
static struct {
	struct hashsoc_context context;
	struct hashsoc_hmac_key key;
	uint64_t secret[(2 * HASHSOC_MAX_BLOCK_BYTES + 8) / 8], output[(HASHSOC_MAX_BLOCK_BYTES + 16) / 8];
} own;

static struct hashsoc_algorithm algorithm;
static struct hashsoc_software software;
static uint8_t *const secret = (uint8_t *)own.secret, *const output = (uint8_t *)own.output;

/* The longest message whose padding spills into a further block. */
#define ALMOST_A_BLOCK (algorithm.block_bytes - 1u)

static int hash(void)
{
	return software.hash(&algorithm, secret + 1, algorithm.block_bytes + ALMOST_A_BLOCK, output + 1);
}

static int segments(void)
{
	const struct hashsoc_segment parts[] = {{secret, 1}, {secret + 2, algorithm.block_bytes + ALMOST_A_BLOCK - 1}};

	return hashsoc_hash_segments(&algorithm, HASHSOC_SW, parts, 2, output + 1);
}

static int begin(void)
{
	return algorithm.keyed ? hashsoc_init_keyed(&own.context, &algorithm, HASHSOC_SW, secret, 32, 31)
			       : hashsoc_init(&own.context, &algorithm, HASHSOC_SW);
}

static int update(void)
{
	int error = begin() | hashsoc_update(&own.context, secret, 1);

	error |= hashsoc_update(&own.context, secret + 2, 2 * algorithm.block_bytes + 1);
	hashsoc_wipe(&own.context, sizeof(own.context));
	return error;
}

static int final(void)
{
	int error = begin() | hashsoc_update(&own.context, secret, ALMOST_A_BLOCK);

	return error | hashsoc_final(&own.context, output + 1);
}

static int xof(void)
{
	return hashsoc_xof(&algorithm, HASHSOC_SW, secret + 1, algorithm.block_bytes + 9, output + 1,
			   algorithm.block_bytes + 1);
}

static int squeeze(void)
{
	int error = begin() | hashsoc_update(&own.context, secret, 32);

	error |= hashsoc_squeeze(&own.context, output + 1, algorithm.block_bytes + 1);
	hashsoc_wipe(&own.context, sizeof(own.context));
	return error;
}

static int iterate(void)
{
	int error = begin() | hashsoc_update(&own.context, secret, 1);

	error |= hashsoc_iterate(&own.context, secret + 2, ALMOST_A_BLOCK, secret + 1, 23, 1);
	hashsoc_wipe(&own.context, sizeof(own.context));
	return error;
}

static int forget_key(int error)
{
	hashsoc_wipe(&own.key, sizeof(own.key));
	return error;
}

static int prepare(void)
{
	return forget_key(hashsoc_hmac_prepare(&own.key, &algorithm, HASHSOC_SW, secret + 1, algorithm.block_bytes + 1));
}

static int hmac(void)
{
	int error = hashsoc_hmac_prepare(&own.key, &algorithm, HASHSOC_SW, secret, 32);

	return forget_key(error ? error : hashsoc_hmac(&own.key, secret + 1, algorithm.block_bytes + ALMOST_A_BLOCK, output + 1));
}

static int hmac_in_parts(void)
{
	int error = hashsoc_hmac_prepare(&own.key, &algorithm, HASHSOC_SW, secret, 32);

	if (!error && !(error = hashsoc_hmac_init(&own.context, &own.key)))
		error = hashsoc_hmac_final(&own.context, &own.key, output);
	return forget_key(error);
}

static int pbkdf2(void)
{
	return hashsoc_pbkdf2(&algorithm, HASHSOC_SW, secret, 20, secret + 1, ALMOST_A_BLOCK, 2, output, 20);
}

static int hkdf(void)
{
	return hashsoc_hkdf(&algorithm, HASHSOC_SW, secret, 20, NULL, 0, secret + 1, 3, output, 20);
}

static int kmac(void)
{
	return hashsoc_kmac(&algorithm, HASHSOC_SW, secret + 1, 32, NULL, 0, secret, ALMOST_A_BLOCK, output + 1, 32);
}

#include "residue.h"

#define TRY(call) try(algorithm.name, #call, call)

int main(void)
{
	for (const struct hashsoc_algorithm *const *each = hashsoc_algorithms; *each; each++) {
		if (!(*each)->software)
			continue;
		algorithm = **each;
		software = *algorithm.software;
		algorithm.software = &software;
		printf("%s declared 0 %u\n", algorithm.name, software.stack_bytes);

		/* With next to no wiping, the search must find something. */
		software.stack_bytes = 0;
		try(algorithm.name, "unwiped", hash);

		/* What is wiped for the sake of interrupts must not be needed without them. */
		software.stack_bytes = (*each)->software->stack_bytes - HASHSOC_INTERRUPT_BYTES;
		TRY(hash), TRY(segments), TRY(update), TRY(final), TRY(xof), TRY(squeeze), TRY(iterate);
		TRY(prepare), TRY(hmac), TRY(hmac_in_parts), TRY(pbkdf2), TRY(hkdf), TRY(kmac);
	}
	printf("end\n");
	return 0;
}
