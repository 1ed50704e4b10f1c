/*
 * The Keccak-f[1600] sponge at any rate: SHA-3, SHAKE and the original Keccak (FIPS 202).
 *
 * A lane is two words, its even bits and its odd bits, so half a row fits in five registers. Six lanes are kept
 * complemented, which leaves chi one NOT a row on a CPU with no and-not.
 */
#include "in_order.h"

#include <stdbool.h>

#define ROUNDS 24

typedef hashsoc_word lane[2];

static const uint32_t ROUND_CONSTANTS[ROUNDS][2] = {
	{1, 0x00000000}, {0, 0x00000089}, {0, 0x8000008b}, {0, 0x80008080}, {1, 0x0000008b}, {1, 0x00008000},
	{1, 0x80008088}, {1, 0x80000082}, {0, 0x0000000b}, {0, 0x0000000a}, {1, 0x00008082}, {0, 0x00008003},
	{1, 0x0000808b}, {1, 0x8000000b}, {1, 0x8000008a}, {1, 0x80000081}, {0, 0x80000081}, {0, 0x80000008},
	{0, 0x00000083}, {0, 0x80008003}, {1, 0x80008088}, {0, 0x80000088}, {1, 0x00008000}, {0, 0x80008082},
};

static const uint8_t RHO[5][5] = {
	{0, 1, 62, 28, 27},
	{36, 44, 6, 55, 20},
	{3, 10, 43, 25, 39},
	{41, 45, 15, 21, 8},
	{18, 2, 61, 56, 14},
};

/* Bit x + 5y is set where lane (x, y) is complemented. Theta then flips columns 0 and 3. */
#define COMPLEMENTED (1 << 1 | 1 << 2 | 1 << 8 | 1 << 12 | 1 << 17 | 1 << 20)

INLINE bool complemented(int index)
{
	return COMPLEMENTED >> index & 1;
}

INLINE bool complemented_before_chi(int x, int y)
{
	const int column = (x + 3 * y) % 5;

	return complemented(column + 5 * (x % 5)) ^ (column == 0 || column == 3);
}

INLINE uint32_t chi(const uint32_t b[5], int x, int y)
{
	const bool not_1 = complemented_before_chi(x + 1, y), not_2 = complemented_before_chi(x + 2, y);
	const bool flip = complemented_before_chi(x, y) ^ complemented(x + 5 * y);
	const uint32_t b1 = b[(x + 1) % 5], b2 = b[(x + 2) % 5];

	if (not_1 != not_2)
		return (flip == not_2 ? b[x] : ~b[x]) ^ (not_1 ? b1 & b2 : b1 | b2);
	if (flip)
		return b[x] ^ (not_1 ? ~b1 | b2 : b1 | ~b2);
	return b[x] ^ (not_1 ? b1 & ~b2 : ~b1 & b2);
}

/* Theta's last step, rho and pi: one half of each lane of row `y`. */
INLINE void gather_row(uint32_t b[5], const lane *from, uint32_t d[5][2], int y, int half)
{
	unsigned places[5];

	EACH(x, 5) {
		const int column = (x + 3 * y) % 5, offset = RHO[x][column], source = (half + offset) % 2;

		b[x] = from[column + 5 * x][source];
		places[x] = (unsigned)(offset + source) / 2;
	}
	EACH(x, 5) {
		const int column = (x + 3 * y) % 5;

		b[x] ^= d[column][(half + RHO[x][column]) % 2];
	}
	rotl_each(b, 5, places);
}

/* `c` has the parities of the columns. They are summed as the lanes are written, which saves reading them again. */
INLINE void keccak_round(lane *to, const lane *from, uint32_t c[5][2], const uint32_t constant[2])
{
	uint32_t d[5][2];

	EACH(x, 5) {
		d[x][0] = rotl_xor(c[(x + 1) % 5][1], 1, c[(x + 4) % 5][0]);
		d[x][1] = c[(x + 4) % 5][1] ^ c[(x + 1) % 5][0];
	}
	EACH(half, 2) EACH(y, 5) {
		const uint32_t iota = y ? 0 : constant[half];
		uint32_t b[5];

		gather_row(b, from, d, y, half);
		EACH(x, 5) {
			const uint32_t result = chi(b, x, y) ^ (x ? 0 : iota);

			to[x + 5 * y][half] = result;
			c[x][half] = y ? c[x][half] ^ result : result;
		}
	}
}

static __attribute__((noinline)) void permute(lane *state)
{
	lane other[25], *from = state, *to = other;
	uint32_t c[5][2];

	EACH(x, 5) EACH(half, 2)
		c[x][half] = state[x][half];
	for (lane *row = state + 5; row != state + 25; row += 5) {
		EACH(x, 5) {
			const uint32_t even = row[x][0], odd = row[x][1];

			c[x][0] ^= even, c[x][1] ^= odd;
		}
	}
	for (int i = 0; i < ROUNDS; i++) {
		lane *const done = to;

		keccak_round(to, from, c, ROUND_CONSTANTS[i]);
		to = from, from = done;
	}
}

/* Exchanges the `mask` bits of one word with the bits `places` higher in the other. */
INLINE void exchange(uint32_t words[2], int step)
{
	static const uint32_t MASKS[5] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff};
	const uint32_t difference = (words[0] >> (1 << step) ^ words[1]) & MASKS[step];
	const uint32_t shifted = difference << (1 << step);

	words[1] ^= difference;
	words[0] ^= shifted;
}

static void start(void *state, const struct hashsoc_algorithm *algorithm, uint16_t parameter)
{
	lane *lanes = state;

	(void)algorithm, (void)parameter;
	for (int i = 0; i < 25; i++)
		lanes[i][0] = lanes[i][1] = -(uint32_t)complemented(i);
}

static void absorb(void *state, const struct hashsoc_algorithm *algorithm, const hashsoc_word *words, size_t size,
		   uint64_t count)
{
	lane *const lanes = state, *const capacity = lanes + algorithm->block_bytes / 8;

	(void)count;
	for (; size; size -= algorithm->block_bytes) {
		for (lane *target = lanes; target != capacity; target++, words += 2) {
			uint32_t halves[2] = {words[0], words[1]};
			const uint32_t even = (*target)[0], odd = (*target)[1];

			EACH(step, 5)
				exchange(halves, 4 - step);
			(*target)[0] = even ^ halves[0];
			(*target)[1] = odd ^ halves[1];
		}
		permute(lanes);
	}
}

static void output(const void *state, const struct hashsoc_algorithm *algorithm, hashsoc_word *digest)
{
	const int size = algorithm->extendable ? algorithm->block_bytes : algorithm->digest_bytes;
	const hashsoc_word *words = state;

	for (int i = 0; 8 * i < size; i++) {
		const uint32_t flip = -(uint32_t)complemented(i);
		uint32_t halves[2] = {words[2 * i] ^ flip, words[2 * i + 1] ^ flip};

		EACH(step, 5)
			exchange(halves, step);
		digest[2 * i] = halves[0];
		digest[2 * i + 1] = halves[1];
	}
}

const struct hashsoc_software hashsoc_keccak_software = {start, absorb, NULL, output};
