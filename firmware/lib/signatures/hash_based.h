/*
 * What LMS and SLH-DSA share: Winternitz chains and Merkle paths, each as a batch.
 *
 * Every hash in them is of what a `start` context has absorbed, a label that tells it from its neighbours, and values.
 */
#ifndef HASHSOC_HASH_BASED_H
#define HASHSOC_HASH_BASED_H

#include "../api/engines.h"

#define MOST_VALUE_BYTES 32
#define MOST_LABEL_BYTES 8
#define CHAINS_AT_ONCE 35 /* all of SLH-DSA's at 128 bits; more would only cost stack */

/* Each is NULL in a build that lacks it. */
extern const struct hashsoc_algorithm hashsoc_sha256 __attribute__((weak)), hashsoc_sha512 __attribute__((weak)),
	hashsoc_shake256 __attribute__((weak));

/* A step's label is zeros but for its chain's index, in two bytes, and the step in its last. */
struct hashsoc_winternitz {
	unsigned digit_bits;
	size_t label_bytes, index_offset;
};

/* The jobs of a scheme's chains. Where one batch holds them all, they are filled in once for a whole hypertree. */
struct hashsoc_chains {
	const struct hashsoc_winternitz *scheme;
	const struct hashsoc_context *start;
	size_t first; /* the chain of the first job; SIZE_MAX before there is any */
	struct hashsoc_job jobs[CHAINS_AT_ONCE];
	uint64_t labels[CHAINS_AT_ONCE];
	_Alignas(8) uint8_t ends[CHAINS_AT_ONCE * MOST_VALUE_BYTES];
};

static inline void begin_chains(struct hashsoc_chains *chains, const struct hashsoc_winternitz *scheme,
				const struct hashsoc_context *start)
{
	chains->scheme = scheme;
	chains->start = start;
	chains->first = SIZE_MAX;
}

struct hashsoc_node_label {
	size_t bytes;
	void (*write)(uint8_t *label, uint32_t height, uint32_t index);
};

/* How many chains sign a digest and its checksum, with digits of 1, 2, 4 or 8 bits. */
size_t hashsoc_chain_count(size_t value_bytes, unsigned digit_bits);

/*
 * Replaces the digest in `value` with the one-time public key that `signature` implies: the hash of the chains' ends,
 * after what `key_start` has absorbed. That context is used up. `value_bytes` is the same at each use of `chains`.
 */
int hashsoc_winternitz_key(struct hashsoc_chains *chains, struct hashsoc_context *key_start, const uint8_t *signature,
			   uint8_t *value, size_t value_bytes);

/* Replaces the leaf in `value` with the root that its authentication path of 1 to 25 nodes implies. */
int hashsoc_merkle_root(const struct hashsoc_context *start, const struct hashsoc_node_label *label, uint32_t index,
			unsigned height, const uint8_t *path, uint8_t *value, size_t value_bytes);

static inline int begin_hash(struct hashsoc_context *context, const struct hashsoc_algorithm *algorithm,
			     enum hashsoc_engine engine)
{
	return algorithm ? hashsoc_init(context, algorithm, engine) : -ENOTSUP;
}

/* The first value_bytes of the hash of what `start` has absorbed and `data`. */
static inline int hash_after(const struct hashsoc_context *start, const void *data, size_t size, uint8_t *value,
			     size_t value_bytes)
{
	return ON_ENGINE(start->engine, conclude, start, data, size, value, value_bytes);
}

/* Room for `size` waiting bytes after the first `kept`, in place of any others. Flush a block that is full. */
static inline uint8_t *room_after(struct hashsoc_context *context, size_t kept, size_t size)
{
	context->position = (uint8_t)(kept + size);
	return (uint8_t *)context->block + kept;
}

static inline void put_be32(uint8_t *bytes, uint32_t value)
{
	bytes[0] = (uint8_t)(value >> 24);
	bytes[1] = (uint8_t)(value >> 16);
	bytes[2] = (uint8_t)(value >> 8);
	bytes[3] = (uint8_t)value;
}

#endif
