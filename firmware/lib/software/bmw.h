/*
 * Blue Midnight Wish at either word size, as in round 2 of the SHA-3 competition. The including file first defines the
 * type `word`, S_ROTATIONS, R_ROTATIONS and IF_ROOM: what to do with the loops that only BMW-256 can unroll without
 * outgrowing the instruction cache.
 */
#ifndef HASHSOC_BMW_H
#define HASHSOC_BMW_H

#include "software.h"

#define INLINE static inline __attribute__((always_inline))
#define EACH(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < count; i++)

#define BLOCK_BYTES (16 * sizeof(word))
#define WORD_BITS (8 * sizeof(word))
#define EVERY_BYTE(x) (~(word)0 / 0xff * (x))

/* A word of a message, which is aligned to 4 bytes only. */
typedef word __attribute__((may_alias, aligned(4))) message_word;

/* Shifts go to the left where positive: those of s0 to s3, then f2's of XH, Q[16 + j] and XL. */
static const int8_t S_SHIFTS[4][2] = {{-1, 3}, {-1, 2}, {-2, 1}, {-2, 2}};
static const int8_t XH_SHIFTS[8] = {5, -7, -5, -1, -3, 6, -4, -11};
static const int8_t Q_SHIFTS[8] = {-5, 8, 5, 5, 0, -6, 6, 2};
static const int8_t XL_SHIFTS[8] = {8, -6, 6, 4, -3, -4, -7, -2};

/* The terms of W[j], as offsets in bytes into the 16 words of M xor H and then their negatives. */
#define TERM(index, sign) ((index) % 16 + (sign 1 < 0 ? 16 : 0)) * sizeof(word)
#define W(j, a, b, c, d, e) {TERM(j + 5, a), TERM(j + 7, b), TERM(j + 10, c), TERM(j + 13, d), TERM(j + 14, e)}

static const uint8_t W_TERMS[16][5] = {
	W(0, +, -, +, +, +),  W(1, +, -, +, +, -),  W(2, +, +, -, +, +),  W(3, +, -, +, +, -),
	W(4, +, -, -, +, +),  W(5, +, -, +, -, +),  W(6, -, +, -, -, +),  W(7, -, -, +, -, -),
	W(8, +, -, +, -, -),  W(9, +, +, -, +, -),  W(10, +, -, -, -, +), W(11, -, -, -, +, +),
	W(12, +, +, -, -, +), W(13, +, +, +, +, +), W(14, +, -, +, -, -), W(15, -, -, -, +, +),
};

INLINE word shift(word x, int places)
{
	return places < 0 ? x >> -places : x << places;
}

INLINE word rotl(word x, unsigned places)
{
	return x << places | x >> (WORD_BITS - places);
}

/* By 1 to 31 places. Where they are not constant, that saves a 64-bit rotation its branches. */
INLINE word rotl_short(word x, unsigned places)
{
	const uint32_t low = (uint32_t)x, high = (uint32_t)(x >> (WORD_BITS - 32));
	const word new_high = high << places | low >> (32 - places);

	return new_high << (WORD_BITS - 32) | low << places | high >> (32 - places);
}

INLINE word s(int subscript, word x)
{
	if (subscript >= 4)
		return x >> (subscript - 3) ^ x;
	return shift(x, S_SHIFTS[subscript][0]) ^ shift(x, S_SHIFTS[subscript][1]) ^
	       rotl(x, S_ROTATIONS[subscript][0]) ^ rotl(x, S_ROTATIONS[subscript][1]);
}

INLINE void f0(word *restrict q, const message_word *restrict m, const word *restrict h)
{
	word x[32], w[16];

	IF_ROOM for (int j = 0; j < 16; j++)
		x[j] = m[j] ^ h[j], x[16 + j] = -x[j];
	IF_ROOM for (int j = 0; j < 16; j++) {
		word sum = 0;

		EACH(i, 5)
			sum += *(const word *)((const uint8_t *)x + W_TERMS[j][i]);
		w[j] = sum;
	}
	IF_ROOM for (int j = 0; j < 16; j += 5) {
		q[j] = s(0, w[j]) + h[(j + 1) % 16];
		if (j < 15)
			EACH(i, 4)
				q[j + i + 1] = s(i + 1, w[j + i + 1]) + h[j + i + 2];
	}
}

/* Q[16] to Q[31] start as their AddElement. */
INLINE void add_elements(word *restrict q, const message_word *restrict m, const word *restrict h)
{
	const word k = EVERY_BYTE(0x55) >> 4;
	word rotated[16];

	IF_ROOM for (unsigned j = 0; j < 16; j++)
		rotated[j] = rotl_short(m[j], j + 1);
	IF_ROOM for (unsigned j = 0; j < 16; j++)
		q[16 + j] = (rotated[j] + rotated[(j + 3) % 16] - rotated[(j + 10) % 16] + (16 + j) * k) ^
			    h[(j + 7) % 16];
}

INLINE void expand1(word *q)
{
	for (word *window = q; window != q + 2; window++) {
		word sum = window[16];

		for (const word *four = window; four != window + 16; four += 4)
			EACH(i, 4)
				sum += s((i + 1) % 4, four[i]);
		window[16] = sum;
	}
}

/* Seven terms enter unchanged, and all but one of them did so two steps before: their sum is carried along. */
INLINE void expand2(word *q)
{
	word plain = 0, next_plain = 0;

	for (const word *pair = q + 2; pair != q + 14; pair += 2)
		plain += pair[0], next_plain += pair[1];
	for (word *window = q + 2; window != q + 16; window++) {
		const word all_plain = plain + window[12];
		word sum = window[16] + all_plain + s(4, window[14]) + s(5, window[15]);

		EACH(i, 7)
			sum += rotl(window[2 * i + 1], R_ROTATIONS[i]);
		window[16] = sum;
		plain = next_plain;
		next_plain = all_plain - window[0];
	}
}

INLINE void f2(word *restrict h, const message_word *restrict m, const word *restrict q)
{
	word xl = 0, xh = 0, mixed[8];

	IF_ROOM for (int j = 0; j < 8; j++)
		xl ^= q[16 + j], xh ^= q[24 + j];
	xh ^= xl;
	EACH(j, 8) {
		h[j] = (shift(xh, XH_SHIFTS[j]) ^ shift(q[16 + j], Q_SHIFTS[j]) ^ m[j]) + (xl ^ q[24 + j] ^ q[j]);
		mixed[(j + 1) % 8] = shift(xl, XL_SHIFTS[(j + 1) % 8]) ^ q[16 + j];
	}
	IF_ROOM for (int j = 8; j < 16; j++)
		h[j] = rotl_short(h[j ^ 12], j + 1) + (xh ^ q[16 + j] ^ m[j]) + (mixed[j - 8] ^ q[j]);
}

/* The next stage loads its words afresh. Left alone, GCC would hold on to them and spill a second copy. */
INLINE void forget(const word *q)
{
	__asm__("" : : "r"(q) : "memory");
}

static __attribute__((noinline)) void compress(word *restrict h, const message_word *restrict m, size_t size)
{
	word q[32];

	for (; size; size -= BLOCK_BYTES, m += 16) {
		f0(q, m, h);
		forget(q);
		add_elements(q, m, h);
		forget(q);
		expand1(q);
		expand2(q);
		forget(q);
		f2(h, m, q);
		forget(q);
	}
}

/* The initial value is bytes that count up from the block's size, read as big-endian words. */
static void start(void *state, const struct hashsoc_algorithm *algorithm, uint16_t parameter)
{
	word *h = state, value = EVERY_BYTE(BLOCK_BYTES) + (word)(0x0001020304050607u >> (64 - WORD_BITS));

	(void)algorithm, (void)parameter;
	for (int j = 0; j < 16; j++, value += EVERY_BYTE(sizeof(word)))
		h[j] = value;
}

static void absorb(void *state, const struct hashsoc_algorithm *algorithm, const hashsoc_word *words, size_t size,
		   uint64_t count)
{
	(void)algorithm, (void)count;
	compress(state, (const message_word *)words, size);
}

/* The hash value is itself the message of one more compression. */
static void finish(void *state, const struct hashsoc_algorithm *algorithm, const struct hashsoc_tail *tail)
{
	word *h = state, m[16];

	absorb(state, algorithm, tail->words, tail->size, 0);
	for (int j = 0; j < 16; j++)
		m[j] = h[j], h[j] = EVERY_BYTE(0xaa) - 0xa + j;
	compress(h, m, BLOCK_BYTES);
}

static void output(const void *state, const struct hashsoc_algorithm *algorithm, hashsoc_word *digest)
{
	const hashsoc_word *second_half = (const hashsoc_word *)state + BLOCK_BYTES / 8;

	(void)algorithm;
	for (size_t i = 0; i < BLOCK_BYTES / 8; i++)
		digest[i] = second_half[i];
}

#endif
