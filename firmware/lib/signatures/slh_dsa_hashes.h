/* The hash functions of SLH-DSA (FIPS 205, section 11). */
#ifndef HASHSOC_SLH_DSA_HASHES_H
#define HASHSOC_SLH_DSA_HASHES_H

#include "slh_dsa_address.h"
#include "slh_dsa_sets.h"
#include "values.h"

#define ROOM_BYTES (36 * MOST_VALUE_BYTES) /* for T's values, and between two of those for any other use */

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
	uint8_t *place_of_f, *place_of_h; /* where their contexts have the layer and the tree */
	_Alignas(8) uint8_t sk_seed[MOST_VALUE_BYTES];
	struct queue queue;
	struct values values; /* T's */
	struct hashsoc_context seeded[2]; /* f_hash, and h_hash if it differs, after PK.seed, the layer and the tree */
	_Alignas(8) uint8_t room[sizeof(struct label) + ROOM_BYTES];
};

/* `sk_seed` is NULL where PRF is not needed. */
int hashsoc_seed_hashes(struct hashes *hashes, const struct parameters *set, enum hashsoc_engine engine,
			struct job_list *lists, const void *sk_seed, const void *pk_seed);

/* setLayerAddress and setTreeAddress, for all addresses from here on. */
void hashsoc_set_layer_and_tree(struct hashes *hashes, unsigned layer, uint64_t tree);

/* PRF and F go in a row of this kind, and H in one of the next. */
ALWAYS_INLINED struct row row_for_f(struct hashes *hashes, size_t count)
{
	return take_row(&hashes->queue, &hashes->f, count);
}

ALWAYS_INLINED struct row row_for_h(struct hashes *hashes, size_t count)
{
	return take_row(&hashes->queue, &hashes->h, count);
}

ALWAYS_INLINED void prf(struct row *row, const uint8_t *sk_seed, struct address adrs, uint8_t *output)
{
	add_steps(row, adrs.label, sk_seed, 1, output);
}

ALWAYS_INLINED void f(struct row *row, struct address adrs, const uint8_t *value, uint8_t *output)
{
	add_steps(row, adrs.label, value, 1, output);
}

/* A step gives as many bytes as it takes, so this writes 2n. The first n are the result. */
ALWAYS_INLINED void h(struct row *row, struct address adrs, const uint8_t *pair, uint8_t *output)
{
	add_steps(row, adrs.label, pair, 1, output);
}

/* T is of the values that are kept between begin_t() and end_t(). */
static inline void begin_t(struct hashes *hashes, struct address adrs)
{
	hashsoc_begin_values(&hashes->queue, &hashes->values, &hashes->h, &adrs.label);
}

static inline uint8_t *room_in_t(struct hashes *hashes, size_t size)
{
	return room_for_values(&hashes->queue, &hashes->values, size);
}

static inline void end_t(struct hashes *hashes, uint8_t *output)
{
	hashsoc_hash_values(&hashes->queue, &hashes->values, output);
}

#endif
