/*
 * Hamsi, the round-2 version, for a state of four rows and COLUMNS columns. A block has COLUMNS bytes.
 *
 * The file that includes this defines COLUMNS, ROUNDS, the text INITIAL, and the generator matrix of the expansion's
 * code over GF(4). That comes as a macro for each byte of a block, with a W for each word of a codeword: its value in
 * the rows of that byte's four symbols, lowest bits first. A codeword is its symbols' low bits, then their high bits.
 */
#define WORDS (2 * COLUMNS) /* of a chaining value, and of an expanded block */

/* Entry n of a byte's table is a sum of its four rows. Bits 0 to 3 of n stand for symbols 0, 2, 1 and 3. */
#define W(n, r0, r1, r2, r3) ((n & 1 ? r0 : 0) ^ (n & 2 ? r2 : 0) ^ (n & 4 ? r1 : 0) ^ (n & 8 ? r3 : 0))
#define FOUR_SUMS(BYTE, n) {BYTE((n))}, {BYTE((n + 1))}, {BYTE((n + 2))}, {BYTE((n + 3))}
#define TABLE(BYTE) {FOUR_SUMS(BYTE, 0), FOUR_SUMS(BYTE, 4), FOUR_SUMS(BYTE, 8), FOUR_SUMS(BYTE, 12)}

static const uint32_t EXPANSION[COLUMNS][16][WORDS] __attribute__((aligned(32))) = {TABLES};

/* Each constant is two of only four half words, in the same pattern for P and for the last block's P_f. */
#define PAIR(high, low) ((uint32_t)high << 16 | low)
#define ALPHA(w, x, y, z) { \
	{PAIR(w, x), PAIR(y, z), PAIR(x, y), PAIR(w, z), PAIR(y, z), PAIR(x, w), PAIR(z, y), PAIR(x, w)}, \
	{PAIR(x, y), PAIR(z, w), PAIR(y, w), PAIR(z, x), PAIR(z, x), PAIR(w, y), PAIR(y, x), PAIR(w, z)}, \
	{PAIR(y, z), PAIR(w, x), PAIR(w, z), PAIR(x, y), PAIR(x, w), PAIR(y, z), PAIR(x, w), PAIR(z, y)}, \
	{PAIR(z, w), PAIR(x, y), PAIR(z, x), PAIR(y, w), PAIR(w, y), PAIR(z, x), PAIR(w, z), PAIR(y, x)}, \
}

struct permutation {
	uint32_t alpha[4][8];
	uint32_t rounds;
};

static const struct permutation P = {ALPHA(0xff00, 0xf0f0, 0xcccc, 0xaaaa), ROUNDS};
static const struct permutation P_F = {ALPHA(0xcaf9, 0x639c, 0x0ff0, 0xf9c0), 2 * ROUNDS};

/* Adds the rows that the even bits of a word select. `tables` is those of its four bytes. */
INLINE void add_rows(uint32_t m[WORDS], const char *tables, uint32_t word)
{
	const size_t entry_bytes = sizeof(EXPANSION[0][0]);
	const uint32_t bits = word & 0x55555555, indices = bits | bits >> 3;
	uint32_t offsets[4];

	__asm__("" : "+r"(tables)); /* one base register for all four */
	EACH(byte, 4)
		offsets[byte] = byte ? indices >> (8 * byte - __builtin_ctz(entry_bytes)) : indices * entry_bytes;
	EACH(byte, 4) {
		const char *in_first_table = tables + (offsets[byte] & 15 * entry_bytes);

		xor_words(m, (const uint32_t *)in_first_table + 16 * WORDS * byte, WORDS);
	}
}

/* The code is linear over GF(4), so the symbols' high bits use the same tables. Their sum is taken times alpha. */
INLINE void expand(uint32_t m[WORDS], const hashsoc_word *block)
{
	const unsigned words = COLUMNS / 4;
	unsigned turn = 0;

	EACH(i, WORDS)
		m[i] = 0;
	/* The larger loop must stay rolled to share the instruction cache with the round, so GCC may not count it. */
	if (COLUMNS == 8)
		__asm__("" : "+r"(turn));
	UNROLL(8 / COLUMNS)
	do {
		if (turn == words) {
			EACH(i, COLUMNS) {
				const uint32_t low = m[i];

				m[i] = m[COLUMNS + i];
				m[COLUMNS + i] ^= low;
			}
		}
		add_rows(m, (const char *)EXPANSION[turn % words * 4], block[turn % words] >> (turn < words));
	} while (++turn != 2 * words);
}

/* Adds the constants to a column, and applies Serpent's S-box 2 by Osvik's circuit. */
INLINE void substitute(uint32_t s[4][COLUMNS], int column, const volatile uint32_t alpha[4][8], uint32_t counter)
{
	const uint32_t a0 = alpha[0][column], a1 = alpha[1][column], a2 = alpha[2][column], a3 = alpha[3][column];
	const uint32_t a = s[0][column] ^ a0 ^ counter, b = s[1][column] ^ a1;
	const uint32_t c = s[2][column] ^ a2, d = s[3][column] ^ a3;
	const uint32_t p = (a & c) ^ d, q = (a | d) ^ b;

	s[0][column] = b ^ c ^ p;

	const uint32_t r = a ^ s[0][column], t = r ^ (p & q);

	s[1][column] = (q | r) ^ p;
	s[2][column] = q ^ s[1][column] ^ t;
	s[3][column] = ~t;
}

/* L, the linear transformation of Serpent. */
INLINE void linear(uint32_t *a, uint32_t *b, uint32_t *c, uint32_t *d)
{
	uint32_t ac[2] = {*a, *c};

	rotl_each(ac, 2, (const unsigned[]){13, 3});

	const uint32_t a_shifted = ac[0] << 3;
	uint32_t bd[2] = {*b ^ ac[0] ^ ac[1], *d ^ ac[1] ^ a_shifted};

	rotl_each(bd, 2, (const unsigned[]){1, 7});

	const uint32_t b_shifted = bd[0] << 7;

	ac[0] ^= bd[0] ^ bd[1];
	ac[1] = ac[1] ^ bd[1] ^ b_shifted;
	rotl_each(ac, 2, (const unsigned[]){5, 22});
	*a = ac[0], *b = bd[0], *c = ac[1], *d = bd[1];
}

INLINE void hamsi_round(uint32_t s[4][COLUMNS], const uint32_t alpha[4][8], uint32_t counter)
{
	EACH(column, 3)
		substitute(s, column, alpha, column == 1 ? counter : 0);
	EACH(i, COLUMNS) {
		if (i + 3 < COLUMNS)
			substitute(s, i + 3, alpha, 0);
		linear(&s[0][i], &s[1][(i + 1) % COLUMNS], &s[2][(i + 2) % COLUMNS], &s[3][(i + 3) % COLUMNS]);
	}
#if COLUMNS == 8
	linear(&s[3][1], &s[3][2], &s[3][4], &s[3][7]);
	linear(&s[1][1], &s[1][3], &s[1][4], &s[1][6]);
	linear(&s[2][0], &s[2][3], &s[2][5], &s[2][6]);
	linear(&s[0][0], &s[0][2], &s[0][5], &s[0][7]);
#endif
}

static __attribute__((noinline)) void compress(volatile hashsoc_word *hash, const hashsoc_word *block, size_t size,
					       const struct permutation *permutation)
{
	const uint32_t rounds = permutation->rounds;

	for (const hashsoc_word *const end = block + size / 4; block != end; block += COLUMNS / 4) {
		uint32_t m[WORDS], s[4][COLUMNS], counter = 0;

		expand(m, block);
		/* Pairs of words from the message and from the chaining value, laid out like a chessboard. */
		EACH(row, 4) EACH(column, COLUMNS) {
			const int i = row * COLUMNS / 2 + column / 4 * 2 + column % 2;

			s[row][column] = (row + column / 2) % 2 ? hash[i] : m[i];
		}
		do
			hamsi_round(s, permutation->alpha, counter);
		while (++counter != rounds);
		EACH(group, WORDS / 4) {
			uint32_t old[4];

			EACH(i, 4)
				old[i] = hash[4 * group + i];
			EACH(i, 4)
				hash[4 * group + i] = old[i] ^ s[4 * group / COLUMNS * 2][(4 * group + i) % COLUMNS];
		}
	}
}

static void start(void *state, const struct hashsoc_algorithm *algorithm, uint16_t parameter)
{
	hashsoc_word *hash = state;

	(void)algorithm, (void)parameter;
	for (int i = 0; i < WORDS; i++)
		hash[i] = load_big_endian((const hashsoc_word *)INITIAL + i);
}

static void absorb(void *state, const struct hashsoc_algorithm *algorithm, const hashsoc_word *words, size_t size,
		   uint64_t count)
{
	(void)algorithm, (void)count;
	compress(state, words, size, &P);
}

static void finish(void *state, const struct hashsoc_algorithm *algorithm, const struct hashsoc_tail *tail)
{
	const size_t before_last = tail->size - COLUMNS;

	(void)algorithm;
	compress(state, tail->words, before_last, &P);
	compress(state, tail->words + before_last / 4, COLUMNS, &P_F);
}

static void output(const void *state, const struct hashsoc_algorithm *algorithm, hashsoc_word *digest)
{
	const hashsoc_word *hash = state;

	(void)algorithm;
	for (int i = 0; i < WORDS; i++)
		store_be32(digest + i, hash[i]);
}
