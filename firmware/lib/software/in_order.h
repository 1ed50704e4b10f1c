/*
 * For hashes that set the order of their own instructions. Include it first, in place of software.h.
 *
 * The CPU stalls unless one instruction lies between a shift and the use of its result, and two after a load. GCC does
 * not know that, and its scheduler spills registers. With these options it keeps the order of the source.
 */
#ifndef HASHSOC_IN_ORDER_H
#define HASHSOC_IN_ORDER_H

#pragma GCC optimize("no-schedule-insns", "no-schedule-insns2", "no-tree-reassoc", "no-tree-ter")
#pragma GCC optimize("no-tree-sink", "no-predictive-commoning")

#include "software.h"

#define INLINE static inline __attribute__((always_inline))
#ifdef __riscv
#define PRAGMA(text) _Pragma(#text)
#define UNROLL(times) PRAGMA(GCC unroll times)
#else
#define UNROLL(times) /* unrolled code takes long to build under the sanitizers */
#endif
#define EACH(i, count) UNROLL(32) for (int i = 0; i < (count); i++)

/* rotl32(x, places) ^ y, with no stall. */
INLINE uint32_t rotl_xor(uint32_t x, unsigned places, uint32_t y)
{
	const uint32_t left = x << places, right = x >> (32 - places);

	return left ^ y ^ right;
}

/* Rotates each word by its own number of places. A word's parts are joined only after the next has been shifted. */
INLINE void rotl_each(uint32_t *words, int count, const unsigned *places)
{
	uint32_t right = 0;

	EACH(i, count + 1) {
		const uint32_t previous = right;

		right = 0;
		if (i < count && places[i] % 32) {
			right = words[i] >> (32 - places[i]);
			words[i] <<= places[i];
			/* Hides the rotation from GCC, which would put its three instructions side by side again. */
			__asm__("" : "+r"(right));
		}
		if (i > 0)
			words[i - 1] |= previous;
	}
}

/* sum[i] ^= words[i], for a multiple of four words, with no stall. */
INLINE void xor_words(uint32_t *sum, const hashsoc_word *words, int count)
{
	EACH(group, count / 4) {
		uint32_t loaded[4];

		EACH(i, 4)
			loaded[i] = words[4 * group + i];
		EACH(i, 4)
			sum[4 * group + i] ^= loaded[i];
	}
}

/* load_be32, with no stall. */
INLINE uint32_t load_big_endian(const hashsoc_word *word)
{
	const uint8_t *bytes = (const uint8_t *)word;
	const uint32_t b0 = bytes[0], b1 = bytes[1], b2 = bytes[2], b3 = bytes[3];
	const uint32_t high = b0 << 24, middle = b1 << 16, low = b2 << 8;

	return high + b3 + middle + low;
}

#endif
