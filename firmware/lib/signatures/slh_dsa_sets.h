/* The parameter sets of SLH-DSA. */
#ifndef HASHSOC_SLH_DSA_SETS_H
#define HASHSOC_SLH_DSA_SETS_H

#include "queue.h"
#include "winternitz.h"

#define MOST_W 16
#define MOST_H_PRIME 9 /* in a set that signs */
#define MOST_A 14      /* likewise */

/* The names are those of FIPS 205's Table 2. */
struct parameters {
	unsigned n, d, h_prime, a, k, m;
	struct winternitz wots;
	bool sha2, draft;
	const struct hashsoc_algorithm *f_hash, *h_hash; /* that of F and PRF, and that of all other functions */
};

/* False if there is no such set. */
bool hashsoc_find_parameters(const char *name, struct parameters *set);

static inline size_t fors_signature_bytes(const struct parameters *set)
{
	return set->k * (1 + set->a) * set->n;
}

static inline size_t xmss_signature_bytes(const struct parameters *set)
{
	return (set->wots.len + set->h_prime) * set->n;
}

/* Figure 17: R, a FORS signature, and an XMSS signature for each layer. */
static inline size_t signature_bytes_of(const struct parameters *set)
{
	return set->n + fors_signature_bytes(set) + set->d * xmss_signature_bytes(set);
}

#endif
