/* The AES round (FIPS 197). */
#ifndef HASHSOC_AES_H
#define HASHSOC_AES_H

#include "gf256.h"

struct aes_block {
	uint32_t column[4];
};

extern const gf_tables hashsoc_aes_tables;

/* The key is added last, as in AES itself. */
INLINE struct aes_block aes_round_with(struct aes_block x, struct aes_block key)
{
	struct aes_block y = key;

	EACH(i, 4) {
		uint32_t entries[4];

		gf_lookup(entries, hashsoc_aes_tables, x.column[i]);
		EACH(row, 4)
			y.column[(i - row) & 3] ^= entries[row];
	}
	return y;
}

INLINE struct aes_block aes_round(struct aes_block x)
{
	return aes_round_with(x, (struct aes_block){{0}});
}

INLINE struct aes_block aes_xor(struct aes_block x, struct aes_block y)
{
	EACH(i, 4)
		x.column[i] ^= y.column[i];
	return x;
}

INLINE struct aes_block aes_load(const hashsoc_word *words)
{
	return (struct aes_block){{words[0], words[1], words[2], words[3]}};
}

INLINE void aes_store(hashsoc_word *words, struct aes_block x)
{
	EACH(i, 4)
		words[i] = x.column[i];
}

#endif
