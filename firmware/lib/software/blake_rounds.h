/*
 * The rounds that BLAKE and BLAKE2 (RFC 7693) share. The including file first defines the type `word`, ROUNDS and
 * ROTATIONS. The loop is one round long, because the whole function would not fit the instruction cache.
 */
#ifndef HASHSOC_BLAKE_ROUNDS_H
#define HASHSOC_BLAKE_ROUNDS_H

#include "software.h"

#define INLINE static inline __attribute__((always_inline))
#define EACH(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < count; i++)

#define BLOCK_BYTES (16 * sizeof(word))
#define WORD_BITS (8 * sizeof(word))

/* The first bits of a 64-bit constant. */
#define LEADING(x) (word)((uint64_t)(x) >> (64 - WORD_BITS))

/* A word of a message, which is aligned to 4 bytes only. */
typedef word __attribute__((may_alias, aligned(4))) message_word;

/* SHA-2's. */
static const word IV[8] = {
	LEADING(0x6a09e667f3bcc908), LEADING(0xbb67ae8584caa73b), LEADING(0x3c6ef372fe94f82b),
	LEADING(0xa54ff53a5f1d36f1), LEADING(0x510e527fade682d1), LEADING(0x9b05688c2b3e6c1f),
	LEADING(0x1f83d9abfb41bd6b), LEADING(0x5be0cd19137e2179),
};

/* From a permutation in hex digits to offsets in bytes. */
#define OFFSET(digits, i) ((uint64_t)(digits) >> (60 - 4 * (i)) & 15) * sizeof(word)
#define FOUR(digits, i) OFFSET(digits, i), OFFSET(digits, i + 1), OFFSET(digits, i + 2), OFFSET(digits, i + 3)
#define ROW(digits) FOUR(digits, 0), FOUR(digits, 4), FOUR(digits, 8), FOUR(digits, 12)
#define FIRST_SIX                                                                                                      \
	ROW(0x0123456789abcdef), ROW(0xea489fd61c02b753), ROW(0xb8c052fdae367194), ROW(0x7931dcbe265a40f8),            \
	ROW(0x905724afe1bc683d), ROW(0x2c6a0b834d75fe19)

static const uint8_t SIGMA[16 * 16] = {
	FIRST_SIX, ROW(0xc51fed4a0763928b), ROW(0xdb7ec13950f4862a), ROW(0x6fe9b308c2d714a5), ROW(0xa2847615fb9e3cd0),
	FIRST_SIX,
};

/* What a half of G adds. `own` points to its word of the message, and `other` to that of the other half. */
INLINE word addend(const message_word *own, const message_word *other);

INLINE word rotr(word x, unsigned places)
{
	return x >> places | x << (WORD_BITS - places);
}

INLINE void g(word *a, word *b, word *c, word *d, const message_word *m, const uint8_t *sigma)
{
	const message_word *words[2];

	EACH(half, 2)
		words[half] = (const message_word *)((const uint8_t *)m + sigma[half]);
	EACH(half, 2) {
		*a += *b + addend(words[half], words[1 - half]);
		*d = rotr(*d ^ *a, ROTATIONS[2 * half]);
		*c += *d;
		*b = rotr(*b ^ *c, ROTATIONS[2 * half + 1]);
	}
}

/* The state starts as `hash`, then `lower` with `tweak` added to its last row. */
INLINE void compress(word *hash, const message_word *m, const word lower[8], const word tweak[4])
{
	word v[16];

	EACH(i, 8)
		v[i] = hash[i], v[8 + i] = lower[i] ^ (i < 4 ? 0 : tweak[i - 4]);
	for (const uint8_t *sigma = SIGMA; sigma != SIGMA + 16 * ROUNDS; sigma += 16) {
		EACH(n, 8) {
			const int i = n % 4, slant = n / 4;

			g(&v[i], &v[4 + (i + slant) % 4], &v[8 + (i + 2 * slant) % 4], &v[12 + (i + 3 * slant) % 4], m,
			  sigma + 2 * n);
		}
	}
	EACH(i, 8)
		hash[i] ^= v[i] ^ v[8 + i];
}

#endif
