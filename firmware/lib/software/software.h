/*
 * What a software hash implements. The API pads, buffers and aligns, so a family sees only whole, aligned blocks.
 *
 * software/NAME.c defines `const struct hashsoc_software hashsoc_NAME_software`, where NAME is the catalogue's
 * `software`. Files named NAME_*.c and NAME_*.S are built with it, and those in shared/ with every family. The CPU is
 * little-endian.
 */
#ifndef HASHSOC_SOFTWARE_H
#define HASHSOC_SOFTWARE_H

#include <hashsoc/hashsoc.h>

/* Four bytes of a buffer that its owner may have declared as any type. */
typedef uint32_t __attribute__((may_alias)) hashsoc_word;

/* The end of a message: its last bytes, if any are left, and the padding. */
struct hashsoc_tail {
	const hashsoc_word *words;
	size_t size;            /* whole blocks: at least one */
	size_t message_bytes;   /* how many of those bytes are message; all lie in the first block, or the first 8 bytes */
	uint64_t total;         /* the length of the whole message */
};

/* `state` is HASHSOC_MAX_STATE_BYTES long and aligned to 8. Its layout is the family's own. */
struct hashsoc_software {
	/* `parameter` is BLAKE2's: the digest length in the low byte, the key length in the high one. */
	void (*start)(void *state, const struct hashsoc_algorithm *algorithm, uint16_t parameter);

	/* `size` bytes, in one or more whole blocks that are not the last. `count` bytes came before them. */
	void (*absorb)(void *state, const struct hashsoc_algorithm *algorithm, const hashsoc_word *words, size_t size,
		       uint64_t count);

	/* The last blocks and the closing rounds. NULL where the last blocks are absorbed like any other. */
	void (*finish)(void *state, const struct hashsoc_algorithm *algorithm, const struct hashsoc_tail *tail);

	/*
	 * Writes the digest to a buffer of HASHSOC_MAX_BLOCK_BYTES, and may write past its end within that. For
	 * extendable output it writes one block and keeps the state: absorbing a block of zeros then gives the next.
	 */
	void (*output)(const void *state, const struct hashsoc_algorithm *algorithm, hashsoc_word *digest);
};

static inline uint32_t rotl32(uint32_t x, unsigned places)
{
	return x << (places & 31) | x >> (-places & 31);
}

static inline uint32_t rotr32(uint32_t x, unsigned places)
{
	return rotl32(x, -places);
}

static inline uint64_t rotl64(uint64_t x, unsigned places)
{
	return x << (places & 63) | x >> (-places & 63);
}

static inline uint64_t rotr64(uint64_t x, unsigned places)
{
	return rotl64(x, -places);
}

/* Inline, because __builtin_bswap32 is a library call on this CPU. */
static inline uint32_t load_be32(const hashsoc_word *word)
{
	const uint8_t *bytes = (const uint8_t *)word;

	return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static inline void store_be32(hashsoc_word *word, uint32_t value)
{
	uint8_t *bytes = (uint8_t *)word;

	bytes[0] = (uint8_t)(value >> 24);
	bytes[1] = (uint8_t)(value >> 16);
	bytes[2] = (uint8_t)(value >> 8);
	bytes[3] = (uint8_t)value;
}

#endif
