/*
 * The public hash API. Every algorithm has a hardware and a software engine behind the same calls.
 *
 * The caller owns all memory; there is no heap. Data and digests may lie at any address. A call that can fail returns
 * 0 or a negative errno, and leaves its context as it was if it fails:
 *
 *   -EINVAL     a bad argument, such as an output inside the call's own context, or a context that is not open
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

#ifdef __cplusplus
extern "C" {
#endif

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
	uint8_t state_bytes;
	uint8_t stride;       /* a block, but at least a word of the hardware */
	uint32_t reciprocal;  /* 2^32 / stride, rounded down */
	uint32_t control;
	bool holds_last_byte; /* its padding may be empty, so a full block may turn out to be the last */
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
	const void *data;
	size_t size;
} __attribute__((aligned(8)));

/** The digest of the segments joined in order. Nothing is copied. */
int hashsoc_hash_segments(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine,
			  const struct hashsoc_segment *segments, size_t count, void *digest);

/* A message in parts */

/** An open hash. It may be copied or abandoned at any time. Its fields are private. */
struct hashsoc_context {
	uint64_t gap[3]; /* keeps the caller's own data out of the cache lines that the hardware writes */
	/* The hardware reads all from here to `position`, and writes the state. */
	uint64_t count; /* bytes already in the state */
	uint64_t state[HASHSOC_MAX_STATE_BYTES / 8];
	uint64_t block[HASHSOC_MAX_BLOCK_BYTES / 8];
	uint32_t control;
	uint8_t position; /* bytes waiting in the block or, while squeezing, bytes of output already given */
	uint8_t digest_bytes;
	uint8_t engine;
	uint8_t phase;
	const struct hashsoc_algorithm *algorithm;
	uint32_t key_fingerprint;
	uint8_t limit; /* how far `position` may go without an engine */
	uint8_t purpose;
	uint8_t output_offset; /* from the start of the context, while squeezing */
};

int hashsoc_init(struct hashsoc_context *context, const struct hashsoc_algorithm *algorithm,
		 enum hashsoc_engine engine);

/** BLAKE2 with a key of 0 to algorithm->digest_bytes bytes, and a digest of 1 to as many. */
int hashsoc_init_keyed(struct hashsoc_context *context, const struct hashsoc_algorithm *algorithm,
		       enum hashsoc_engine engine, const void *key, size_t key_bytes, size_t digest_bytes);

int hashsoc_update(struct hashsoc_context *context, const void *data, size_t size);

/** As hashsoc_update(), and writes the very bytes that were hashed to `copy`, which may not overlap them. */
int hashsoc_update_copy(struct hashsoc_context *context, const void *data, size_t size, void *copy);

/** Writes the digest, then closes and wipes the context. */
int hashsoc_final(struct hashsoc_context *context, void *digest);

/** The next bytes of extendable output. The first call ends the message. hashsoc_wipe() closes the context. */
int hashsoc_squeeze(struct hashsoc_context *context, void *output, size_t size);

/**
 * `steps` times: value = the first value_bytes of H(what `start` has absorbed || prefix || value). After each step the
 * prefix's last byte, if it has one, counts up modulo 256. Neither `start` nor the caller's prefix changes.
 * value_bytes is 1 to the size of the digest.
 */
int hashsoc_iterate(const struct hashsoc_context *start, const void *prefix, size_t prefix_bytes, void *value,
		    size_t value_bytes, size_t steps);

/** Zeroes a context, a key or any other secret, in a way that the compiler cannot drop. */
void hashsoc_wipe(void *secret, size_t size);

/* HMAC (FIPS 198-1), over any algorithm of fixed length whose block holds its digest */

/** A prepared key. Use it any number of times, from any number of threads; then wipe it. Its fields are private. */
struct hashsoc_hmac_key {
	struct hashsoc_context inner, outer;
};

/** If it fails, the key is wiped. */
int hashsoc_hmac_prepare(struct hashsoc_hmac_key *key, const struct hashsoc_algorithm *algorithm,
			 enum hashsoc_engine engine, const void *secret, size_t secret_bytes);

/** Writes algorithm->digest_bytes to tag. */
int hashsoc_hmac(const struct hashsoc_hmac_key *key, const void *data, size_t size, void *tag);

/** Compares a full-length tag in constant time. Returns -EBADMSG if it is wrong. */
int hashsoc_hmac_verify(const struct hashsoc_hmac_key *key, const void *data, size_t size, const void *tag);

/**
 * For a message in parts: hashsoc_hmac_init(), hashsoc_update() as often as needed, then hashsoc_hmac_final() with the
 * same key. Any other way to end it gives -EINVAL.
 */
int hashsoc_hmac_init(struct hashsoc_context *context, const struct hashsoc_hmac_key *key);
int hashsoc_hmac_final(struct hashsoc_context *context, const struct hashsoc_hmac_key *key, void *tag);

/* Key derivation, over any algorithm that has HMAC */

/** PBKDF2 (RFC 8018), with at least one iteration. A key of more than one digest may not overlap the salt. */
int hashsoc_pbkdf2(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *password,
		   size_t password_bytes, const void *salt, size_t salt_bytes, uint32_t iterations, void *key,
		   size_t key_bytes);

/** HKDF (RFC 5869), extract and expand, for up to 255 digests. A key of more than one may not overlap the info. */
int hashsoc_hkdf(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *secret,
		 size_t secret_bytes, const void *salt, size_t salt_bytes, const void *info, size_t info_bytes,
		 void *key, size_t key_bytes);

/* cSHAKE and KMAC (SP 800-185). `algorithm` is shake128 or shake256. A failed start wipes the context. */

/** An open cSHAKE or KMAC. It may be copied or abandoned at any time. Its fields are private. */
struct hashsoc_cshake {
	struct hashsoc_context sponge;
};

/** KMAC with a tag of 1 byte or more. A tag of another size is unrelated to it. */
int hashsoc_kmac(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *key,
		 size_t key_bytes, const void *custom, size_t custom_bytes, const void *data, size_t size, void *tag,
		 size_t tag_bytes);

/** Starts a KMAC or a KMACXOF. The context also serves as a prepared key. */
int hashsoc_kmac_init(struct hashsoc_cshake *context, const struct hashsoc_algorithm *algorithm,
		      enum hashsoc_engine engine, const void *key, size_t key_bytes, const void *custom,
		      size_t custom_bytes);

/** Starts a cSHAKE. `name` is for the functions that NIST defines; leave it empty. */
int hashsoc_cshake_init(struct hashsoc_cshake *context, const struct hashsoc_algorithm *algorithm,
			enum hashsoc_engine engine, const void *name, size_t name_bytes, const void *custom,
			size_t custom_bytes);

int hashsoc_cshake_update(struct hashsoc_cshake *context, const void *data, size_t size);

/** The next bytes of cSHAKE or KMACXOF. The first call ends the message. hashsoc_wipe() closes the context. */
int hashsoc_cshake_squeeze(struct hashsoc_cshake *context, void *output, size_t size);

/** Writes KMAC's tag, then closes and wipes the context. */
int hashsoc_kmac_final(struct hashsoc_cshake *context, void *tag, size_t tag_bytes);

/** KMAC's tag for what `start` has absorbed followed by `data`. `start` does not change, so any threads may share it. */
int hashsoc_kmac_continue(const struct hashsoc_cshake *start, const void *data, size_t size, void *tag, size_t tag_bytes);

/* Batches: many hashes that the hardware works through alone */

/** One hash of a batch, as the hardware reads it. Its fields are private. */
struct hashsoc_job {
	uint32_t control;
	size_t output_bytes;
	const void *source;
	size_t length;
	void *output;
	const uint64_t *state; /* the count in a context */
	const void *operand;
	size_t steps;
} __attribute__((aligned(8)));

/*
 * Each of these fills in a job, which can then be run any number of times. A job that is refused here stops its batch,
 * with -EINVAL.
 *
 * A job reads its data, its context and its key when it runs, and changes only its output, which is at least a byte.
 * A context or a key must be of the batch's engine.
 */

/** As hashsoc_hash(). */
int hashsoc_job_init(struct hashsoc_job *job, const struct hashsoc_algorithm *algorithm, const void *data, size_t size,
		     void *digest);

/** As hashsoc_xof(). */
int hashsoc_job_xof(struct hashsoc_job *job, const struct hashsoc_algorithm *algorithm, const void *data, size_t size,
		    void *output, size_t output_bytes);

/** The first output_bytes of H(what `start` has absorbed || data). */
int hashsoc_job_continue(struct hashsoc_job *job, const struct hashsoc_context *start, const void *data, size_t size,
			 void *output, size_t output_bytes);

/** As hashsoc_hmac(). */
int hashsoc_job_hmac(struct hashsoc_job *job, const struct hashsoc_hmac_key *key, const void *data, size_t size,
		     void *tag);

/** As hashsoc_iterate(), from the value at `input` to `output`. With no steps, that is a copy. */
int hashsoc_job_iterate(struct hashsoc_job *job, const struct hashsoc_context *start, const void *prefix,
			size_t prefix_bytes, const void *input, void *output, size_t value_bytes, size_t steps);

/**
 * Gives what the jobs would give one after another, so a job may read the outputs of those before it, also as its
 * context or key. An output may not lie in `jobs` itself. *completed, unless NULL, is set to the number whose outputs
 * are valid: after -EINVAL or -ENOTSUP, that is the index of the bad job.
 */
int hashsoc_batch(enum hashsoc_engine engine, const struct hashsoc_job *jobs, size_t count, size_t *completed);

#ifdef __cplusplus
}
#endif

#endif
