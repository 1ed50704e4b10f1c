/* The digits that a Winternitz signature signs. They are the same in WOTS+ and in LM-OTS; the names are FIPS 205's. */
#ifndef HASHSOC_WINTERNITZ_H
#define HASHSOC_WINTERNITZ_H

#include <stddef.h>
#include <stdint.h>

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

struct digits {
	struct winternitz scheme;
	struct base_2b message;
	uint32_t checksum;
};

static inline struct digits digits_of(const uint8_t *message, struct winternitz scheme)
{
	return (struct digits){.scheme = scheme, .message.x = message};
}

/* Lines 1 to 7 of Algorithms 7 and 8. Ask for each i in order. */
static inline uint8_t digit(struct digits *digits, unsigned i)
{
	const struct winternitz scheme = digits->scheme;

	if (i >= scheme.len1)
		return (uint8_t)(digits->checksum >> (scheme.len - 1 - i) * scheme.lg_w & all_steps(scheme));

	const uint32_t next = next_integer(&digits->message, scheme.lg_w);

	digits->checksum += all_steps(scheme) - next;
	return (uint8_t)next;
}

#endif
