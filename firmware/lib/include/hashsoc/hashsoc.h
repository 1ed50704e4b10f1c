/*
 * The public hash API. Every algorithm has a hardware and a software engine behind the same calls.
 *
 * The caller owns all memory; there is no heap. Data and digests may lie at any address. A call that can fail returns
 * 0 or a negative errno, and leaves its context as it was if it fails:
 *
 *   -EINVAL     a bad argument, or a context that is not open
 *   -ENOTSUP    the algorithm lacks this engine in this build, or does not offer the operation
 *   -ENODEV     the gateware is not the one that this firmware was built for
 *   -EFAULT     a range lies outside the SoC's memory, or an output is not writable
 *   -EBUSY      the hardware is in use, and the caller is not allowed to wait
 *   -EIO        the bus failed the hardware
 *   -ETIMEDOUT  the hardware took too long, and was stopped
 */
#ifndef HASHSOC_H
#define HASHSOC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HASHSOC_MAX_DIGEST_BYTES 64
#define HASHSOC_MAX_BLOCK_BYTES 192
#define HASHSOC_MAX_STATE_BYTES 200

enum hashsoc_engine { HASHSOC_HW, HASHSOC_SW };

/** An entry of the catalogue. <hashsoc/algorithms.h> declares those of this build, such as hashsoc_sha3_256. */
struct hashsoc_algorithm {
	const char *name;
	const char *core; /* NULL where the SoC has no core for it */
	uint16_t block_bytes;
	uint16_t digest_bytes; /* for extendable output, the default */
	bool extendable;
	bool keyed;
	/* Private. */
	uint16_t state_bytes;
	uint32_t control;
	const struct hashsoc_software *software;
	const struct hashsoc_padding *padding;
	uint8_t check[8];
};

/** The algorithms of this build. NULL ends the list. */
extern const struct hashsoc_algorithm *const hashsoc_algorithms[];

/** An algorithm by name, or NULL. Case, '-' and '_' do not matter, and "sha2-256" is "sha256". */
const struct hashsoc_algorithm *hashsoc_find(const char *name);

/** Whether this build has the algorithm on the engine. */
bool hashsoc_has(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine);

/* One-shot hashes */

/** Writes algorithm->digest_bytes to digest. data may be NULL if size is 0, here and in every other call. */
int hashsoc_hash(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *data, size_t size,
		 void *digest);

/** Any amount of an extendable algorithm's output. */
int hashsoc_xof(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *data, size_t size,
		void *output, size_t output_bytes);

struct hashsoc_segment {
	_Alignas(8) const void *data;
	size_t size;
};

/** The digest of the segments joined in order. Nothing is copied. */
int hashsoc_hash_segments(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine,
			  const struct hashsoc_segment *segments, size_t count, void *digest);

/* A message in parts */

/** An open hash. It may be copied or abandoned at any time. Its fields are private. */
struct hashsoc_context {
	uint64_t count; /* bytes already in the state; the hardware reads it and the state as one */
	uint64_t state[HASHSOC_MAX_STATE_BYTES / 8];
	uint64_t block[HASHSOC_MAX_BLOCK_BYTES / 8];
	const struct hashsoc_algorithm *algorithm;
	uint16_t position; /* bytes waiting in the block or, while squeezing, bytes of it already given */
	uint8_t digest_bytes;
	uint8_t key_bytes;
	uint8_t engine;
	uint8_t phase;
};

int hashsoc_init(struct hashsoc_context *context, const struct hashsoc_algorithm *algorithm,
		 enum hashsoc_engine engine);

/** BLAKE2 with a key of 0 to algorithm->digest_bytes bytes, and a digest of 1 to as many. */
int hashsoc_init_keyed(struct hashsoc_context *context, const struct hashsoc_algorithm *algorithm,
		       enum hashsoc_engine engine, const void *key, size_t key_bytes, size_t digest_bytes);

int hashsoc_update(struct hashsoc_context *context, const void *data, size_t size);

/** Writes the digest, then closes and wipes the context. */
int hashsoc_final(struct hashsoc_context *context, void *digest);

/** The next bytes of extendable output. The first call ends the message. hashsoc_wipe() closes the context. */
int hashsoc_squeeze(struct hashsoc_context *context, void *output, size_t size);

/** Zeroes a context, a key or any other secret, in a way that the compiler cannot drop. */
void hashsoc_wipe(void *secret, size_t size);

/* HMAC (FIPS 198-1), over any algorithm of fixed length whose block holds its digest */

/** A prepared key. Use it any number of times, from any number of threads; then wipe it. */
struct hashsoc_hmac_key {
	struct hashsoc_context inner, outer;
};

int hashsoc_hmac_prepare(struct hashsoc_hmac_key *key, const struct hashsoc_algorithm *algorithm,
			 enum hashsoc_engine engine, const void *secret, size_t secret_bytes);

/** Writes algorithm->digest_bytes to tag. */
int hashsoc_hmac(const struct hashsoc_hmac_key *key, const void *data, size_t size, void *tag);

/** Compares a full-length tag in constant time. Returns -EBADMSG if it is wrong. */
int hashsoc_hmac_verify(const struct hashsoc_hmac_key *key, const void *data, size_t size, const void *tag);

/** For a message in parts: hashsoc_hmac_init(), hashsoc_update() as often as needed, hashsoc_hmac_final(). */
int hashsoc_hmac_init(struct hashsoc_context *context, const struct hashsoc_hmac_key *key);
int hashsoc_hmac_final(struct hashsoc_context *context, const struct hashsoc_hmac_key *key, void *tag);

/* Batches: many one-shot hashes that the hardware works through alone */

/** One hash of a batch, as the hardware reads it. Its fields are private. */
struct hashsoc_job {
	_Alignas(8) uint32_t control;
	uint32_t output_bytes;
	const void *source;
	size_t length;
	void *output;
	const void *state;
	const struct hashsoc_algorithm *algorithm;
};

/** Fills in a job, which can then be run any number of times. A job that is refused here stops its batch. */
int hashsoc_job_init(struct hashsoc_job *job, const struct hashsoc_algorithm *algorithm, const void *data, size_t size,
		     void *digest);

/** Makes a job wait for the digests of all jobs before it, so that it may hash them. */
void hashsoc_job_fence(struct hashsoc_job *job);

/**
 * Runs an array of jobs in order. *completed, unless NULL, is set to the number whose digests are valid: after an
 * error, that is the index of the bad job.
 */
int hashsoc_batch(enum hashsoc_engine engine, const struct hashsoc_job *jobs, size_t count, size_t *completed);

#endif
