/* SHA-224 and SHA-256 (FIPS 180-4). */
#include "in_order.h"

#include <stdbool.h>

#define ROUNDS 64

static const uint32_t K[ROUNDS] = {
	0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
	0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
	0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
	0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
	0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
	0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
	0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
	0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

static const uint32_t INITIAL_224[8] = {
	0xc1059ed8, 0x367cd507, 0x3070dd17, 0xf70e5939, 0xffc00b31, 0x68581511, 0x64f98fa7, 0xbefa4fa4,
};

static const uint32_t INITIAL_256[8] = {
	0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

/* Two rotations to the right, and a third that is only a shift in the small sigmas. */
INLINE uint32_t sigma(uint32_t x, unsigned first, unsigned second, unsigned third, bool big)
{
	const uint32_t r1 = x >> first, r2 = x >> second, r3 = x >> third;
	const uint32_t partial = r1 ^ r2;
	const uint32_t l1 = x << (32 - first), l2 = x << (32 - second), l3 = big ? x << (32 - third) : 0;

	return partial ^ r3 ^ l1 ^ l2 ^ l3;
}

/* The last 16 words stay in registers. */
static __attribute__((noinline)) void schedule(uint32_t *w, const hashsoc_word *block)
{
	const uint32_t *const end = w + ROUNDS;
	uint32_t last[16];

	EACH(t, 16)
		w[t] = last[t] = load_big_endian(block + t);
	for (w += 16; w != end; w += 16) {
		EACH(t, 16) {
			last[t] += last[(t + 9) % 16];
			last[t] += sigma(last[(t + 1) % 16], 7, 18, 3, false);
			w[t] = last[t] += sigma(last[(t + 14) % 16], 17, 19, 10, false);
		}
	}
}

/* Eight rounds a turn bring the working variables back to their registers. */
static __attribute__((noinline)) void compress(hashsoc_word *hash, const uint32_t *w)
{
	uint32_t a = hash[0], b = hash[1], c = hash[2], d = hash[3], e = hash[4], f = hash[5], g = hash[6], h = hash[7];
	uint32_t b_xor_c = b ^ c;

	for (const uint32_t *k = K; k != K + ROUNDS; k += 8, w += 8) {
		EACH(t, 8) {
			const uint32_t constant = k[t], word = w[t];
			const uint32_t t1 = (g ^ (e & (f ^ g))) + h + constant + word + sigma(e, 6, 11, 25, true);
			const uint32_t t2 = sigma(a, 2, 13, 22, true) + (b ^ ((a ^ b) & b_xor_c));

			b_xor_c = a ^ b;
			h = g, g = f, f = e, e = d + t1;
			d = c, c = b, b = a, a = t1 + t2;
		}
	}
	hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d;
	hash[4] += e, hash[5] += f, hash[6] += g, hash[7] += h;
}

static void start(void *state, const struct hashsoc_algorithm *algorithm, uint16_t parameter)
{
	const uint32_t *initial = algorithm->digest_bytes == 28 ? INITIAL_224 : INITIAL_256;
	hashsoc_word *hash = state;

	(void)parameter;
	for (int i = 0; i < 8; i++)
		hash[i] = initial[i];
}

static void absorb(void *state, const struct hashsoc_algorithm *algorithm, const hashsoc_word *words, size_t size,
		   uint64_t count)
{
	uint32_t w[ROUNDS];

	(void)algorithm, (void)count;
	for (; size; size -= 64, words += 16) {
		schedule(w, words);
		compress(state, w);
	}
}

static void output(const void *state, const struct hashsoc_algorithm *algorithm, hashsoc_word *digest)
{
	const hashsoc_word *hash = state;

	(void)algorithm;
	for (int i = 0; i < 8; i++)
		store_be32(digest + i, hash[i]);
}

const struct hashsoc_software hashsoc_sha256_software = {start, absorb, NULL, output};
