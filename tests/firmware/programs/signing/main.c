/*
 * What the calls of <hashsoc/signatures.h> leave behind, and how much stack they take. The other side is
 * test_signing_limits.py. To be quick, it gives the real calls sets with smaller trees and shorter chains.
 */
#include "signatures/slh_dsa.h"
#include "stack.h"

#include <assert.h>
#include <hashsoc/cycles.h>
#include <hashsoc/signatures.h>
#include <stdio.h>
#include <string.h>

#define STACK_WORDS 2304

static struct {
	uint32_t nothing;
	uint8_t secret[3 * 32], key[4 * 32], signature[9400];
} own;

#include "residue.h"

static const char *name;
static enum hashsoc_engine engine;
static struct shape {
	unsigned h_prime, a;
	bool has_its_chains;
} shape;
static struct parameters parameters;
static struct hashsoc_slh_dsa_sizes sizes;
static const uint8_t message[32];

bool __real_hashsoc_find_parameters(const char *name, struct parameters *set);

bool __wrap_hashsoc_find_parameters(const char *name, struct parameters *set)
{
	const bool found = __real_hashsoc_find_parameters(name, set);

	set->d = set->k = 1;
	set->h_prime = shape.h_prime;
	set->a = shape.a;
	if (!shape.has_its_chains)
		set->wots = (struct winternitz){.lg_w = 1, .len1 = 1, .len = 2};
	return found;
}

static unsigned batches_until_a_fault; /* 0 for never */

int __real_hashsoc_hardware_finish_batch(size_t work);

int __wrap_hashsoc_hardware_finish_batch(size_t work)
{
	const int error = __real_hashsoc_hardware_finish_batch(work);

	return batches_until_a_fault && --batches_until_a_fault == 0 ? -EIO : error;
}

static void choose(const char *set, enum hashsoc_engine chosen, struct shape of_trees)
{
	name = set, engine = chosen, shape = of_trees;
	hashsoc_find_parameters(name, &parameters);
	sizes = hashsoc_slh_dsa_sizes_of(name);
	sizes.signature = signature_bytes_of(&parameters);
}

static int make_key_on(enum hashsoc_engine chosen)
{
	return WITHIN_STACK(HASHSOC_SIGNATURE_STACK_BYTES,
			    hashsoc_slh_dsa_keygen(name, chosen, own.secret, sizes.seed, own.key, sizes.secret_key));
}

static int keygen(void)
{
	return make_key_on(engine);
}

static int unwiped(void)
{
	return hashsoc_slh_keygen_internal(&parameters, engine, own.secret, own.key);
}

/* The pre-hash form has the larger frames. */
static int sign_with_the_key(void)
{
	return WITHIN_STACK(HASHSOC_SIGNATURE_STACK_BYTES,
			    hashsoc_slh_dsa_sign_digest(name, engine, own.key, sizes.secret_key, &hashsoc_sha256, message,
							sizeof(message), NULL, 0, own.secret, sizes.random,
							own.signature, sizes.signature));
}

static int sign(void)
{
	return make_key_on(HASHSOC_HW) ?: sign_with_the_key();
}

static int verify(void)
{
	return WITHIN_STACK(HASHSOC_SIGNATURE_STACK_BYTES,
			    hashsoc_slh_dsa_verify_digest(name, engine, own.key + sizes.public_key, sizes.public_key,
							  &hashsoc_sha256, message, sizeof(message), NULL, 0,
							  own.signature, sizes.signature));
}

/* A fault in each batch in turn, until one comes too late. 0 if each left no part of a signature. */
static int sign_with_faults(void)
{
	int error = make_key_on(HASHSOC_HW);

	for (unsigned batch = 1; !error; batch++) {
		batches_until_a_fault = batch;
		error = sign_with_the_key();
		if (batches_until_a_fault)
			return batches_until_a_fault = 0, error ?: batch < 10;
		error = error != -EIO || own.signature[0] || memcmp(own.signature, own.signature + 1, sizes.signature - 1);
	}
	return error;
}

static int sign_until_a_fault(void)
{
	const int error = make_key_on(HASHSOC_HW);

	batches_until_a_fault = 6;
	return error ?: sign_with_the_key() != -EIO;
}

/* Zeros with the right types, of SHAKE256 at height 25 and width 1, are refused only at the root. */
static void verify_lms(enum hashsoc_engine chosen)
{
	static const uint8_t key[56] = {[3] = 19, [7] = 9};
	const size_t type_at = 8 + 266 * 32, size = type_at + 4 + 25 * 32;

	memset(own.signature, 0, size);
	own.signature[7] = key[7];
	own.signature[type_at + 3] = key[3];

	const uint32_t start = hashsoc_cycles();

	assert(WITHIN_STACK(HASHSOC_SIGNATURE_STACK_BYTES,
			    hashsoc_lms_verify(chosen, key, sizeof(key), message, 1, own.signature, size)) == -EBADMSG);
	assert(hashsoc_cycles() - start > 265 * 24); /* so it did hash */
}

static void try_both(const char *subject)
{
	try(subject, "keygen", keygen);
	try(subject, "sign", sign);
	assert(verify() == 0);
}

int main(void)
{
	static const char *const names[] = {"SLH-DSA-SHA2-128f", "SLH-DSA-SHA2-256f", "SLH-DSA-SHAKE-256f"};

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
		choose(names[i], HASHSOC_SW, (struct shape){1, 4, false});
		try_both("software");
		choose(names[i], HASHSOC_HW, (struct shape){1, 5, true});
		try_both("hardware");
	}
	try("hardware", "unwiped", unwiped);
	try("hardware", "failed", sign_until_a_fault);
	choose("SLH-DSA-SHAKE-128f", HASHSOC_HW, (struct shape){1, 5, true});
	assert(sign_with_faults() == 0);
	choose("SLH-DSA-SHAKE-256s", HASHSOC_HW, (struct shape){MOST_H_PRIME, 4, false});
	try_both("tallest");
	verify_lms(HASHSOC_HW);
	verify_lms(HASHSOC_SW);
#ifdef EXHAUSTIVE
	choose("SLH-DSA-SHAKE-256s", HASHSOC_HW, (struct shape){1, MOST_A, false});
	try_both("tallest");
	choose("SLH-DSA-SHA2-256s", HASHSOC_SW, (struct shape){MOST_H_PRIME, 4, false});
	assert(sign() == 0); /* the most stack of all */
#endif
	printf("end\n");
}
