/* The block loop of ECHO and SHAvite-3: each block comes with a count, and the digest is the start of the state. */
#ifndef HASHSOC_COUNTED_BLOCKS_H
#define HASHSOC_COUNTED_BLOCKS_H

#include "../software.h"

#include <string.h>

/* The family defines this. `count` is the bytes of message up to the end of the block, or 0 if the block has none. */
static void compress(hashsoc_word *hash, const struct hashsoc_algorithm *algorithm, const hashsoc_word *block,
		     uint64_t count);

static void absorb(void *state, const struct hashsoc_algorithm *algorithm, const hashsoc_word *words, size_t size,
		   uint64_t count)
{
	for (size_t done = 0; done < size; done += algorithm->block_bytes)
		compress(state, algorithm, words + done / 4, count + done + algorithm->block_bytes);
}

static void finish(void *state, const struct hashsoc_algorithm *algorithm, const struct hashsoc_tail *tail)
{
	for (size_t done = 0; done < tail->size; done += algorithm->block_bytes)
		compress(state, algorithm, tail->words + done / 4, done < tail->message_bytes ? tail->total : 0);
}

static void output(const void *state, const struct hashsoc_algorithm *algorithm, hashsoc_word *digest)
{
	memcpy(digest, state, algorithm->digest_bytes);
}

#endif
