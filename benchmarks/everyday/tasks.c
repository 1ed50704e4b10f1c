#include "harness.h"

#define LOOP_BYTES 2048

TASK(hash)
{
	return TIME(hashsoc_hash(call.algorithm, call.engine, IN(0), call.out));
}

TASK(in_parts)
{
	struct hashsoc_context context;

	return TIME(hashsoc_init(&context, call.algorithm, call.engine) ?: hashsoc_update(&context, IN(0)) ?:
		    hashsoc_final(&context, call.out));
}

/* In updates of numbers[0] bytes. */
TASK(updates)
{
	struct hashsoc_context context;

	return TIME(({
		int error = hashsoc_init(&context, call.algorithm, call.engine);

		for (size_t done = 0; done < call.in[0].size && !error; done += call.numbers[0])
			error = hashsoc_update(&context, call.in[0].data + done, call.numbers[0]);
		error ?: hashsoc_final(&context, call.out);
	}));
}

TASK(first_squeeze)
{
	struct hashsoc_context context;

	return TIME(hashsoc_init(&context, call.algorithm, call.engine) ?: hashsoc_update(&context, IN(0)) ?:
		    hashsoc_squeeze(&context, call.out, call.out_bytes));
}

/* The second half of the output. */
TASK(further_squeeze)
{
	struct hashsoc_context context;
	const size_t half = call.out_bytes / 2;

	CHECK(hashsoc_init(&context, call.algorithm, call.engine) ?: hashsoc_update(&context, IN(0)) ?:
	      hashsoc_squeeze(&context, call.out, half));
	return TIME(hashsoc_squeeze(&context, call.out + half, half));
}

/* numbers[0] steps from a value of zeros. */
TASK(chain)
{
	struct hashsoc_context start;

	hashsoc_wipe(call.out, call.out_bytes);
	CHECK(hashsoc_init(&start, call.algorithm, call.engine));
	return TIME(hashsoc_iterate(&start, IN(0), call.out, call.out_bytes, call.numbers[0]));
}

/* numbers[0] says whether the figure is for the key or for the message. */
TASK(hmac)
{
	struct hashsoc_hmac_key key;
	const int32_t preparing = TIME(hashsoc_hmac_prepare(&key, call.algorithm, call.engine, IN(0)));
	const int32_t using = TIME(hashsoc_hmac(&key, IN(1), call.out));

	return call.numbers[0] ? preparing : using;
}

TASK(pbkdf2)
{
	return TIME(hashsoc_pbkdf2(call.algorithm, call.engine, IN(0), IN(1), call.numbers[0], call.out,
				   call.out_bytes));
}

/* Reads a word of each cache line. */
static __attribute__((noinline)) int loop_over(const volatile uint8_t *data)
{
	for (const volatile uint8_t *const end = data + LOOP_BYTES; data != end; data += 32)
		(void)*data;
	return 0;
}

/* What an update adds to the caller's own loop over its second input. */
TASK(disturbance)
{
	struct hashsoc_context context;

	CHECK(hashsoc_init(&context, call.algorithm, call.engine) ?: loop_over(call.in[1].data));

	const int32_t before = TIME(loop_over(call.in[1].data));

	CHECK(hashsoc_update(&context, IN(0)));

	const int32_t after = TIME(loop_over(call.in[1].data));

	CHECK(hashsoc_final(&context, call.out));
	return after - before;
}
