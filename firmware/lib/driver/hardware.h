/* What the hardware does for the API. Arguments have been checked. */
#ifndef HASHSOC_HARDWARE_H
#define HASHSOC_HARDWARE_H

#include <hashsoc/hashsoc.h>

/* Calls that follow each other are linked side by side, so that they share the instruction cache well. */
#define HOT __attribute__((hot))

/* A whole message. */
int hashsoc_hardware_hash(const struct hashsoc_algorithm *algorithm, const void *data, size_t size, void *digest);
int hashsoc_hardware_hash_segments(const struct hashsoc_algorithm *algorithm, const struct hashsoc_segment *segments,
				   size_t count, void *digest);

/* Absorbs the waiting bytes and `size` more, which together are whole blocks. The `kept` after those then wait. */
int hashsoc_hardware_update(struct hashsoc_context *context, const void *data, size_t size, size_t kept);

/* The same with none kept, and it writes what it has read of `data` to `copy`. */
int hashsoc_hardware_copy(struct hashsoc_context *context, const void *data, size_t size, void *copy);

/* The output for the context's message followed by `data`. The context does not change. */
int hashsoc_hardware_conclude(const struct hashsoc_context *context, const void *data, size_t size, void *output,
			      size_t output_bytes);

/* Writes the digest, and closes the context. */
int hashsoc_hardware_final(struct hashsoc_context *context, void *digest);

/* Ends the message or, if it has ended, moves on to the next block of output. Writes `size` bytes, 1 or more. */
int hashsoc_hardware_squeeze(struct hashsoc_context *context, void *output, size_t size);

/* As hashsoc_job_iterate(). Only the output changes, and it may overlap any input. */
int hashsoc_hardware_iterate(const struct hashsoc_context *start, const void *prefix, size_t prefix_bytes,
			     const void *input, void *output, size_t value_bytes, size_t steps);

/* The digest of `outer`'s message followed by what `conclude` gives for `inner`. Neither changes. */
int hashsoc_hardware_hmac(const struct hashsoc_context *inner, const void *data, size_t size,
			  const struct hashsoc_context *outer, void *tag);

/* The XOR of `iterations` HMACs: that of the segments, then each of the one before. The tag may overlap a segment. */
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
