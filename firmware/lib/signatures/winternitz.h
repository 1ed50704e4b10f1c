/* The digits that a Winternitz signature signs. They are the same in WOTS+ and in LM-OTS; the names are FIPS 205's. */
#ifndef HASHSOC_WINTERNITZ_H
#define HASHSOC_WINTERNITZ_H

#include "queue.h"

/* Algorithm 4, one integer at a time. Start with `x` set, and the rest zero. */
struct base_2b {
	const uint8_t *x;
	uint32_t total;
	unsigned bits;
};

/* b is 1 to 25. */
static inline uint32_t next_integer(struct base_2b *from, unsigned b)
{
	for (; from->bits < b; from->bits += 8)
		from->total = from->total << 8 | *from->x++;
	from->bits -= b;
	return from->total >> from->bits & ((1u << b) - 1);
}

/* There is a chain for each of a message's len1 digits, and then for each of its checksum's. */
struct winternitz {
	unsigned lg_w, len1, len;
};

/* Equations 5.2 to 5.4, for a message of n bytes that is a whole number of digits. */
static inline struct winternitz winternitz(unsigned n, unsigned lg_w)
{
	const unsigned len1 = 8 * n / lg_w;
	unsigned len2 = 0;

	for (unsigned max_checksum = len1 * ((1u << lg_w) - 1); max_checksum; max_checksum >>= lg_w)
		len2++;
	return (struct winternitz){lg_w, len1, len1 + len2};
}

/* w - 1: the steps from a secret to the end of its chain. */
static inline unsigned all_steps(struct winternitz scheme)
{
	return (1u << scheme.lg_w) - 1;
}

#define MOST_SORTED_CHAINS 36
#define NO_CHAIN 0xff

/*
 * A message's chains, some at a time, sorted by their digits. The engine ends its jobs in order, so a short chain would
 * wait for a long one before it.
 */
struct chains {
	struct winternitz scheme;
	struct base_2b message;
	uint32_t checksum;
	unsigned first, count; /* those that are sorted now. The two tables count from `first` */
	uint8_t *first_with;   /* for each of the w digits, a chain that has it, or NO_CHAIN. It is aligned to 4 */
	uint8_t next[MOST_SORTED_CHAINS]; /* for each chain, another with its digit, or NO_CHAIN */
};

static inline void begin_chains(struct chains *chains, struct winternitz scheme, const uint8_t *message,
				uint8_t *first_with)
{
	chains->scheme = scheme;
	chains->message = (struct base_2b){.x = message};
	chains->checksum = chains->first = chains->count = 0;
	chains->first_with = first_with;
}

/* Lines 1 to 7 of Algorithms 7 and 8, for the next chains. It awaits the message by the mark. False at the end. */
bool hashsoc_sort_chains(struct queue *queue, struct chains *chains);

#endif
