#include "harness.h"

#define LOOP_BYTES 2048

TASK(find)
{
	return TIME(!hashsoc_has(hashsoc_find(call.algorithm->name), call.engine));
}

TASK(hash)
{
	return TIME(hashsoc_hash(call.algorithm, call.engine, IN(0), call.out));
}

TASK(xof)
{
	return TIME(hashsoc_xof(call.algorithm, call.engine, IN(0), call.out, call.out_bytes));
}

TASK(segments)
{
	const struct hashsoc_segment segments[] = {{IN(0)}, {IN(1)}, {IN(2)}};

	return TIME(hashsoc_hash_segments(call.algorithm, call.engine, segments, 3, call.out));
}

/* The context lies on the stack or, if there is a second input, there. */
TASK(in_parts)
{
	struct hashsoc_context own, *const context = call.in[1].size ? (void *)call.in[1].data : &own;

	return TIME(hashsoc_init(context, call.algorithm, call.engine) ?: hashsoc_update(context, IN(0)) ?:
		    hashsoc_final(context, call.out));
}

TASK(keyed)
{
	struct hashsoc_context context;

	return TIME(hashsoc_init_keyed(&context, call.algorithm, call.engine, IN(0), call.out_bytes) ?:
		    hashsoc_update(&context, IN(1)) ?: hashsoc_final(&context, call.out));
}

/* In updates of numbers[0] bytes. */
TASK(updates)
{
	struct hashsoc_context context;
	const uint8_t *data = call.in[0].data, *const end = data + call.in[0].size;

	return TIME(({
		CHECK(hashsoc_init(&context, call.algorithm, call.engine));
		for (; data != end; data += call.numbers[0])
			CHECK(hashsoc_update(&context, data, call.numbers[0]));
		hashsoc_final(&context, call.out);
	}));
}

/* The output is the digest, and then the copy. */
TASK(update_copy)
{
	struct hashsoc_context context;

	return TIME(hashsoc_init(&context, call.algorithm, call.engine) ?:
		    hashsoc_update_copy(&context, IN(0), call.out + call.algorithm->digest_bytes) ?:
		    hashsoc_final(&context, call.out));
}

TASK(first_squeeze)
{
	struct hashsoc_context context;

	return TIME(hashsoc_init(&context, call.algorithm, call.engine) ?: hashsoc_update(&context, IN(0)) ?:
		    hashsoc_squeeze(&context, call.out, call.out_bytes));
}

/* In squeezes of numbers[0] bytes, of which the first is not timed. */
TASK(squeezes)
{
	struct hashsoc_context context;
	uint8_t *out = call.out, *const end = out + call.out_bytes;

	CHECK(hashsoc_init(&context, call.algorithm, call.engine) ?: hashsoc_update(&context, IN(0)) ?:
	      hashsoc_squeeze(&context, out, call.numbers[0]));
	return TIME(({
		while ((out += call.numbers[0]) != end)
			CHECK(hashsoc_squeeze(&context, out, call.numbers[0]));
		0;
	}));
}

TASK(wipe)
{
	return TIME((hashsoc_wipe(call.out, call.out_bytes), 0));
}

/* numbers[0] steps from a value of zeros. */
TASK(chain)
{
	struct hashsoc_context start;

	hashsoc_wipe(call.out, call.out_bytes);
	CHECK(hashsoc_init(&start, call.algorithm, call.engine));
	return TIME(hashsoc_iterate(&start, IN(0), call.out, call.out_bytes, call.numbers[0]));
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
