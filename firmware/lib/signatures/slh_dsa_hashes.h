/* The hash functions of SLH-DSA (FIPS 205, section 11). */
#ifndef HASHSOC_SLH_DSA_HASHES_H
#define HASHSOC_SLH_DSA_HASHES_H

#include "slh_dsa_address.h"
#include "slh_dsa_sets.h"

/* M' (section 10): the form and the context's length; the context; an object identifier or nothing; M or its digest. */
#define MESSAGE_PARTS 4

struct message {
	struct hashsoc_segment parts[MESSAGE_PARTS];
};

/* Each gives more bytes than the standard takes of it. */
int hashsoc_h_msg(const struct parameters *set, enum hashsoc_engine engine, const void *r, const void *public_key,
		  const struct message *message, digest_buffer digest);
int hashsoc_prf_msg(const struct parameters *set, enum hashsoc_engine engine, const void *sk_prf, const void *opt_rand,
		    const struct message *message, digest_buffer r);

/* PRF, F, H and T under one key's seeds. They only queue their hashes: see queue.h. */
struct hashes {
	struct parameters set;
	struct hash_kind f, h;
	_Alignas(8) uint8_t sk_seed[MOST_VALUE_BYTES];
	struct queue queue;
	struct hashsoc_context seeded[2]; /* f_hash, and h_hash if it differs, after PK.seed, the layer and the tree */
};

/* `sk_seed` is NULL where PRF is not needed. */
int hashsoc_seed_hashes(struct hashes *hashes, const struct parameters *set, enum hashsoc_engine engine,
			const void *sk_seed, const void *pk_seed);

/* setLayerAddress and setTreeAddress, for all addresses from here on. The queue must be empty. */
void hashsoc_set_layer_and_tree(struct hashes *hashes, unsigned layer, uint64_t tree);

/* F, `steps` times, with the hash address counting up. */
ALWAYS_INLINED void repeat_f(struct hashes *hashes, struct address adrs, const uint8_t *value, unsigned steps,
			     uint8_t *output)
{
	queue_steps(&hashes->queue, &hashes->f, adrs.label, value, steps, output);
}

ALWAYS_INLINED void f(struct hashes *hashes, struct address adrs, const uint8_t *value, uint8_t *output)
{
	repeat_f(hashes, adrs, value, 1, output);
}

ALWAYS_INLINED void prf(struct hashes *hashes, struct address adrs, uint8_t *output)
{
	f(hashes, adrs, hashes->sk_seed, output);
}

/* A step gives as many bytes as it takes, so this writes 2n. The first n are the result. */
ALWAYS_INLINED void h(struct hashes *hashes, struct address adrs, const uint8_t *pair, uint8_t *output)
{
	queue_steps(&hashes->queue, &hashes->h, adrs.label, pair, 1, output);
}

/* T is of the values that are kept in the queue between these two. */
static inline void begin_t(struct hashes *hashes, struct address adrs)
{
	hashsoc_begin_values(&hashes->queue, &hashes->h, &adrs.label);
}

static inline void end_t(struct hashes *hashes, uint8_t *output)
{
	hashsoc_hash_values(&hashes->queue, output);
}

#endif
