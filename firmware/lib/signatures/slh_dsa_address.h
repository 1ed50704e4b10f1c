/* ADRS (FIPS 205, section 4.2), from its type on. The layer and the tree before that are set_layer_and_tree()'s. */
#ifndef HASHSOC_SLH_DSA_ADDRESS_H
#define HASHSOC_SLH_DSA_ADDRESS_H

#include "queue.h"

enum address_type { WOTS_HASH, WOTS_PK, TREE, FORS_TREE, FORS_ROOTS, WOTS_PRF, FORS_PRF };

struct address {
	struct label label;
};

/* setTypeAndClear, then setKeyPairAddress. A TREE has 0 for its key pair. */
static inline struct address address_of(enum address_type type, uint32_t key_pair)
{
	return (struct address){{{big_endian(type), big_endian(key_pair), 0, 0}}};
}

static inline void set_chain_address(struct address *adrs, uint8_t chain)
{
	adrs->label.words[2] = big_endian(chain);
}

static inline void set_hash_address(struct address *adrs, uint8_t step)
{
	adrs->label.words[3] = big_endian(step);
}

static inline void set_tree_height(struct address *adrs, uint8_t height)
{
	adrs->label.words[2] = big_endian(height);
}

static inline void set_tree_index(struct address *adrs, uint32_t index)
{
	adrs->label.words[3] = big_endian(index);
}

#endif
