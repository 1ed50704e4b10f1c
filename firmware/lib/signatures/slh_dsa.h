/* The internal functions of SLH-DSA (FIPS 205, section 9). Their arguments have been checked. */
#ifndef HASHSOC_SLH_DSA_H
#define HASHSOC_SLH_DSA_H

#include "slh_dsa_hashes.h"

/* What the first two leave on the stack for their caller to wipe: their state, and their deepest calls' frames. */
static inline size_t secret_stack_bytes(enum hashsoc_engine engine)
{
	return sizeof(struct hashes) + hashsoc_lists_for(engine) * sizeof(struct job_list) + 1536;
}

int hashsoc_slh_keygen_internal(const struct parameters *set, enum hashsoc_engine engine, const uint8_t *seeds,
				uint8_t *secret_key);

/* `addrnd` is NULL for the deterministic variant. If it fails, `signature` may hold secrets. */
int hashsoc_slh_sign_internal(const struct parameters *set, enum hashsoc_engine engine, const struct message *message,
			      const uint8_t *secret_key, const uint8_t *addrnd, uint8_t *signature);

int hashsoc_slh_verify_internal(const struct parameters *set, enum hashsoc_engine engine, const struct message *message,
				const uint8_t *signature, const uint8_t *public_key);

#endif
