/* The first input is a key, and the second a message. A prepared key is used once before it is timed. */
#include "harness.h"

#define WARM(calls) (TIME(calls), TIME(calls))

TASK(hmac_with_new_key)
{
	struct hashsoc_hmac_key key;

	return TIME(hashsoc_hmac_prepare(&key, call.algorithm, call.engine, IN(0)) ?: hashsoc_hmac(&key, IN(1), call.out));
}

TASK(hmac)
{
	struct hashsoc_hmac_key key;

	CHECK(hashsoc_hmac_prepare(&key, call.algorithm, call.engine, IN(0)));
	return WARM(hashsoc_hmac(&key, IN(1), call.out));
}

TASK(hmac_verify)
{
	struct hashsoc_hmac_key key;

	CHECK(hashsoc_hmac_prepare(&key, call.algorithm, call.engine, IN(0)) ?: hashsoc_hmac(&key, IN(1), call.out));
	return WARM(hashsoc_hmac_verify(&key, IN(1), call.out));
}

TASK(hmac_in_parts)
{
	struct hashsoc_hmac_key key;
	struct hashsoc_context context;

	CHECK(hashsoc_hmac_prepare(&key, call.algorithm, call.engine, IN(0)));
	return WARM(hashsoc_hmac_init(&context, &key) ?: hashsoc_update(&context, IN(1)) ?:
		    hashsoc_hmac_final(&context, &key, call.out));
}

/* With numbers[0] iterations. */
TASK(pbkdf2)
{
	return TIME(hashsoc_pbkdf2(call.algorithm, call.engine, IN(0), IN(1), call.numbers[0], call.out,
				   call.out_bytes));
}

TASK(hkdf)
{
	return TIME(hashsoc_hkdf(call.algorithm, call.engine, IN(0), IN(1), IN(2), call.out, call.out_bytes));
}

/* In the rest, the third input is the customisation. */

TASK(kmac)
{
	return TIME(hashsoc_kmac(call.algorithm, call.engine, IN(0), IN(2), IN(1), call.out, call.out_bytes));
}

TASK(kmac_in_parts)
{
	struct hashsoc_cshake context;

	return TIME(hashsoc_kmac_init(&context, call.algorithm, call.engine, IN(0), IN(2)) ?:
		    hashsoc_cshake_update(&context, IN(1)) ?: hashsoc_kmac_final(&context, call.out, call.out_bytes));
}

TASK(kmac_with_prepared_key)
{
	struct hashsoc_cshake key;

	CHECK(hashsoc_kmac_init(&key, call.algorithm, call.engine, IN(0), IN(2)));
	return WARM(hashsoc_kmac_continue(&key, IN(1), call.out, call.out_bytes));
}

TASK(kmac_from_a_copy)
{
	struct hashsoc_cshake key, context;

	CHECK(hashsoc_kmac_init(&key, call.algorithm, call.engine, IN(0), IN(2)));
	return WARM((context = key, hashsoc_cshake_update(&context, IN(1))) ?:
		    hashsoc_kmac_final(&context, call.out, call.out_bytes));
}

TASK(cshake)
{
	struct hashsoc_cshake context;

	return TIME(hashsoc_cshake_init(&context, call.algorithm, call.engine, NULL, 0, IN(2)) ?:
		    hashsoc_cshake_update(&context, IN(1)) ?: hashsoc_cshake_squeeze(&context, call.out, call.out_bytes));
}
