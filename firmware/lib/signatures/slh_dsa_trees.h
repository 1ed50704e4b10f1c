/*
 * The parts of SLH-DSA's trees that are many short hashes. The CPU cannot queue those as fast as the engine does them,
 * so their jobs are planned once, and then only what differs is written.
 */
#ifndef HASHSOC_SLH_DSA_TREES_H
#define HASHSOC_SLH_DSA_TREES_H

#include "slh_dsa_hashes.h"

#define MOST_PATHS (LIST_JOBS / 2)

/* Authentication paths of one height, each with the tree index of its leaf. */
struct paths {
	const uint8_t *auth;
	size_t stride; /* from one's AUTH to the next's */
	unsigned height, count;
	const uint32_t *leaves;
};

/*
 * The loop that ends Algorithms 11 and 17. Each tree has three values of `room`, with its leaf in the middle, so that a
 * sibling can go on either side. Afterwards `room` starts with the roots.
 */
void hashsoc_roots_from_paths(struct hashes *hashes, enum address_type type, uint32_t key_pair,
			      const struct paths *paths, uint8_t *room);

/* Algorithm 14. */
ALWAYS_INLINED void fors_sk_gen(struct row *row, const struct hashes *hashes, uint32_t key_pair, uint32_t idx,
				uint8_t *sk)
{
	struct address adrs = address_of(FORS_PRF, key_pair);

	set_tree_index(&adrs, idx);
	prf(row, hashes->sk_seed, adrs, sk);
}

#define SMALL_HEIGHT 4
#define SMALL_LEAVES (1u << SMALL_HEIGHT)

/* Algorithm 15 for node i of SMALL_HEIGHT, level by level. It leaves all the nodes in T's room. */
void hashsoc_fors_small_tree(struct hashes *hashes, uint32_t key_pair, uint32_t i);

/* Where that has left node i of height z. The levels lie one after another. */
static inline uint8_t *small_node(const struct hashes *hashes, uint32_t i, unsigned z)
{
	const unsigned width = SMALL_LEAVES >> z;

	return hashes->values.room + (2 * (SMALL_LEAVES - width) + i % width) * hashes->set.n;
}

#endif
