/* Makes each kind of call within STACK_BYTES: in hardware, and in the software that needs the most stack. */
#include "software.h"
#include "stack.h"

#include <assert.h>
#include <hashsoc/algorithms.h>
#include <stdio.h>

#define TRY(call) assert(WITHIN_STACK(STACK_BYTES, call) == 0)

/* An odd address, and a key that is longer than any block, take the longest ways. */
static uint8_t bytes[204] __attribute__((aligned(4)));
#define DATA bytes + 1, sizeof(bytes) - 1

static uint8_t room[204] __attribute__((aligned(4))), *const output = room + 1;
static struct hashsoc_context context;
static struct hashsoc_hmac_key key;
static struct hashsoc_job jobs[2];

static bool has_hmac(const struct hashsoc_algorithm *algorithm)
{
	return !algorithm->extendable && algorithm->block_bytes >= algorithm->digest_bytes;
}

static void try_hashes(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine)
{
	static const struct hashsoc_segment segments[] = {{bytes, 3}, {DATA}};

	TRY(hashsoc_hash(algorithm, engine, DATA, output));
	TRY(hashsoc_hash_segments(algorithm, engine, segments, 2, output));
	TRY(hashsoc_init(&context, algorithm, engine));
	TRY(hashsoc_update(&context, DATA));
	TRY(hashsoc_iterate(&context, bytes, 3, output, 16, 2));
	TRY(hashsoc_job_continue(&jobs[0], &context, bytes, 3, output, algorithm->digest_bytes));
	TRY(hashsoc_job_iterate(&jobs[1], &context, bytes, 3, bytes, output, 16, 2));
	TRY(hashsoc_batch(engine, jobs, 2, NULL));
	TRY(hashsoc_final(&context, output));
}

static void try_hmac(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine)
{
	TRY(hashsoc_hmac_prepare(&key, algorithm, engine, DATA));
	TRY(hashsoc_hmac(&key, bytes, 3, output));
	TRY(hashsoc_hmac_verify(&key, bytes, 3, output));
	TRY(hashsoc_job_hmac(&jobs[0], &key, bytes, 3, output));
	TRY(hashsoc_batch(engine, jobs, 1, NULL));
	TRY(hashsoc_pbkdf2(algorithm, engine, DATA, bytes, 3, 2, output, 16));
	TRY(hashsoc_hkdf(algorithm, engine, bytes, 3, DATA, bytes, 3, output, 16));
}

static void try_calls(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine)
{
	printf("%s\n", algorithm->name);
	try_hashes(algorithm, engine);
	if (has_hmac(algorithm))
		try_hmac(algorithm, engine);
	if (algorithm == &hashsoc_shake256) {
		TRY(hashsoc_xof(algorithm, engine, DATA, output, 200));
		TRY(hashsoc_kmac(algorithm, engine, DATA, bytes, 3, bytes, 3, output, 200));
	}
}

int main(void)
{
	const struct hashsoc_algorithm *deepest[2] = {0}; /* with no HMAC, and with one */

	for (const struct hashsoc_algorithm *const *each = hashsoc_algorithms; *each; each++) {
		const struct hashsoc_algorithm **const record = &deepest[has_hmac(*each)];

		if ((*each)->software && (!*record || (*each)->software->stack_bytes > (*record)->software->stack_bytes))
			*record = *each;
	}
	try_calls(deepest[false], HASHSOC_SW);
	try_calls(deepest[true], HASHSOC_SW);
	if (hashsoc_shake256.software)
		try_calls(&hashsoc_shake256, HASHSOC_SW);
	try_calls(&hashsoc_sha256, HASHSOC_HW);
	try_calls(&hashsoc_shake256, HASHSOC_HW);
	return 0;
}
