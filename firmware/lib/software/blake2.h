/* BLAKE2 (RFC 7693) at either word size. A key is the message's first block, so only its length matters here. */
#ifndef HASHSOC_BLAKE2_H
#define HASHSOC_BLAKE2_H

#include "blake_rounds.h"

#define SEQUENTIAL 0x01010000 /* a fan-out and a depth of 1 in the parameter block */

INLINE word addend(const message_word *own, const message_word *other)
{
	(void)other;
	return *own;
}

static __attribute__((noinline)) void compress_block(word *hash, const hashsoc_word *block, uint64_t count, word last)
{
	const word tweak[4] = {(word)count, WORD_BITS == 32 ? (word)(count >> 32) : 0, last, 0};

	compress(hash, (const message_word *)block, IV, tweak);
}

static void start(void *state, const struct hashsoc_algorithm *algorithm, uint16_t parameter)
{
	word *hash = state;

	(void)algorithm;
	EACH(i, 8)
		hash[i] = IV[i];
	hash[0] ^= SEQUENTIAL | parameter;
}

static void absorb(void *state, const struct hashsoc_algorithm *algorithm, const hashsoc_word *words, size_t size,
		   uint64_t count)
{
	(void)algorithm;
	for (; size; size -= BLOCK_BYTES, words += BLOCK_BYTES / 4)
		compress_block(state, words, count += BLOCK_BYTES, 0);
}

static void finish(void *state, const struct hashsoc_algorithm *algorithm, const struct hashsoc_tail *tail)
{
	(void)algorithm;
	compress_block(state, tail->words, tail->total, ~(word)0);
}

static void output(const void *state, const struct hashsoc_algorithm *algorithm, hashsoc_word *digest)
{
	const hashsoc_word *hash = state;

	(void)algorithm;
	EACH(i, 2 * (int)sizeof(word))
		digest[i] = hash[i];
}

#endif
