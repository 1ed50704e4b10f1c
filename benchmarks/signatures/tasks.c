#include "harness.h"

#include <hashsoc/signatures.h>
#include <string.h>

/* The inputs are the name of the parameter set, a key or its seed, the message and the signature. */
#define SET (const char *)call.in[0].data, call.engine

TASK(make_key)
{
	return TIME(hashsoc_slh_dsa_keygen(SET, IN(1), call.out, call.out_bytes));
}

TASK(sign)
{
	return TIME(hashsoc_slh_dsa_sign(SET, IN(1), IN(2), NULL, 0, NULL, 0, call.out, call.out_bytes));
}

TASK(verify)
{
	return TIME(hashsoc_slh_dsa_verify(SET, IN(1), IN(2), NULL, 0, IN(3)));
}

TASK(verify_lms)
{
	return TIME(hashsoc_lms_verify(call.engine, IN(0), IN(1), IN(2)));
}

/* From a value of zeros, after a prefix. */
TASK(chain)
{
	struct hashsoc_context start;

	CHECK(hashsoc_init(&start, call.algorithm, call.engine));
	memset(call.out, 0, call.out_bytes);
	return TIME(hashsoc_iterate(&start, IN(0), call.out, call.out_bytes, call.numbers[0]));
}
