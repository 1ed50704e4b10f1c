/* What the hardware does for the API. Arguments have been checked. */
#ifndef HASHSOC_HARDWARE_H
#define HASHSOC_HARDWARE_H

#include <hashsoc/hashsoc.h>

/*
 * The instruction cache is direct-mapped, so functions that run together are linked together. Both ports sort these
 * groups by their numbers. The order keeps all that a usual task needs within the cache's size, whatever else is linked.
 */
#define HOT_SECTION(group, number) __attribute__((section(".text.hot." #group "." #number)))
#define HOT_IN(group, number) HOT_SECTION(group, number)
#define HOT_KMAC HOT_IN(0, __COUNTER__)
#define HOT_CSHAKE HOT_IN(1, __COUNTER__)
#define HOT_OUTPUT HOT_IN(2, __COUNTER__) /* a job that squeezes */
#define HOT_BUFFER HOT_IN(3, __COUNTER__) /* bytes that wait, and memcpy */
#define HOT_START HOT_IN(4, __COUNTER__)  /* a context's start, output that is at hand, and memset */
#define HOT_PARTS HOT_IN(5, __COUNTER__)  /* the jobs of update and final */
#define HOT_WAIT HOT_IN(6, __COUNTER__)   /* the end of any job that saves no state */
#define HOT_WHOLE HOT_IN(7, __COUNTER__)  /* a hash or an HMAC in one call, and a new key */
#define HOT_KDF HOT_IN(8, __COUNTER__)
#define HOT_REST HOT_IN(9, __COUNTER__)
#define HOT __attribute__((hot)) /* these follow, in the order of their files */

/* A whole message. */
int hashsoc_hardware_hash(const struct hashsoc_algorithm *algorithm, const void *data, size_t size, void *digest);
int hashsoc_hardware_hash_segments(const struct hashsoc_algorithm *algorithm, const struct hashsoc_segment *segments,
				   size_t count, void *digest);

/* Absorbs the waiting bytes and `size` more, which together are whole blocks. The `kept` after those then wait. */
int hashsoc_hardware_update(struct hashsoc_context *context, const void *data, size_t size, size_t kept);

/* The same with none kept, and it writes what it has read of `data` to `copy`. */
int hashsoc_hardware_copy(struct hashsoc_context *context, const void *data, size_t size, void *copy);

/* Absorbs segments, which together are whole blocks, as the start of a new context's message. */
int hashsoc_hardware_begin(struct hashsoc_context *context, const struct hashsoc_segment *segments, size_t count);

/* The output for the context's message followed by `data`, or by the segments. The context does not change. */
int hashsoc_hardware_conclude(const struct hashsoc_context *context, const void *data, size_t size, void *output,
			      size_t output_bytes);
int hashsoc_hardware_conclude_segments(const struct hashsoc_context *context, const struct hashsoc_segment *segments,
				       size_t count, void *output, size_t output_bytes);

/* Writes the digest, and closes the context. */
int hashsoc_hardware_final(struct hashsoc_context *context, void *digest);

/*
 * Ends the message with the few bytes of `tail` or, if it has ended, moves on to the next block of output. Writes `size`
 * bytes, 1 or more.
 */
int hashsoc_hardware_squeeze(struct hashsoc_context *context, void *output, size_t size, const void *tail,
			     size_t tail_bytes);

/* As hashsoc_job_iterate(). Only the output changes, and it may overlap any input. */
int hashsoc_hardware_iterate(const struct hashsoc_context *start, const void *prefix, size_t prefix_bytes,
			     const void *input, void *output, size_t value_bytes, size_t steps);

/* The digest of `outer`'s message followed by what `conclude` gives for `inner`. Neither changes. */
int hashsoc_hardware_hmac(const struct hashsoc_context *inner, const void *data, size_t size,
			  const struct hashsoc_context *outer, void *tag);

/*
 * The XOR of `iterations` HMACs: that of the segments, then each of the one before. The tag may overlap a segment.
 * For more than one, neither pad may still be waiting.
 */
int hashsoc_hardware_repeat_hmac(const struct hashsoc_hmac_key *key, const struct hashsoc_segment *segments,
				 size_t count, uint32_t iterations, void *tag);

int hashsoc_hardware_batch(const struct hashsoc_job *jobs, size_t count, size_t *completed);

/*
 * A batch in two halves, so that the CPU can work meanwhile. The engine is the caller's in between. `work` is about the
 * bytes that the jobs hash. The CPU may read an output only after hashsoc_hardware_reveal().
 */
int hashsoc_hardware_start_batch(const struct hashsoc_job *jobs, size_t count);
int hashsoc_hardware_finish_batch(size_t work);
void hashsoc_hardware_reveal(const void *output, size_t size);

#endif
