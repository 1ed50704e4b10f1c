/*
 * The software engine, for any family. Each call does its work in a function of its own, and then wipes all the stack
 * that this has used, so nothing here wipes a buffer by name.
 */
#include "engines.h"

#include <string.h>

#define WORK static __attribute__((noinline)) void

/* What the frames of a call here may take beyond those of a one-shot hash. Buffers are counted apart. */
#define FRAME_BYTES 128

/* The same for a call that joins the parts of a block, with its buffer. */
#define JOINING_BYTES(algorithm) (2 * FRAME_BYTES + stride_of(algorithm))

/* A message on its way into a state. */
struct progress {
	const struct hashsoc_algorithm *algorithm;
	void *state;
	uint64_t count;
	const uint8_t *waiting; /* the bytes that follow those in the state, wherever they lie */
	size_t waiting_bytes;
	uint8_t *block; /* room for a stride, where waiting bytes are joined with the next */
};

/* The end of a message that is hashed again and again with some of its bytes changed, and so is padded only once. */
struct form {
	const struct hashsoc_algorithm *algorithm;
	const hashsoc_word *words;
	size_t leading_bytes; /* of them, before the tail */
	uint64_t count; /* of the bytes before them */
	struct hashsoc_tail tail;
};

/* `extra` is what the call has used beyond the stack of a one-shot hash. */
static int wipe_stack(const struct hashsoc_algorithm *algorithm, size_t extra)
{
	hashsoc_wipe_stack(algorithm->software->stack_bytes + extra);
	return 0;
}

/* Sets `state` to that of a context. */
HASHSOC_INLINE void resume(void *state, const struct hashsoc_context *context)
{
	const struct hashsoc_software *const software = context->algorithm->software;

	if (context->count == 0)
		software->start(state, context->algorithm, parameter_of(context));
	else if (state != context->state)
		hashsoc_copy_pairs(state, (const hashsoc_word *)context->state, software->state_bytes);
}

HASHSOC_INLINE void absorb_blocks(struct progress *progress, const void *blocks, size_t size)
{
	hashsoc_absorb(progress->state, progress->algorithm, blocks, size, progress->count);
	progress->count += size;
}

/* Absorbs all but what may be the last block. Bytes are copied only to join them with some that are waiting. */
static void feed(struct progress *progress, const uint8_t *data, size_t size)
{
	const size_t stride = stride_of(progress->algorithm), waiting = progress->waiting_bytes;

	if (size == 0)
		return;
	if (waiting) {
		const size_t step = stride - waiting < size ? stride - waiting : size;

		if (progress->waiting != progress->block)
			progress->waiting = memcpy(progress->block, progress->waiting, waiting);
		memcpy(progress->block + waiting, data, step);
		progress->waiting_bytes += step;
		if (waiting + size < stride + progress->algorithm->holds_last_byte)
			return;
		absorb_blocks(progress, progress->block, stride);
		data += step;
		size -= step;
	}

	const size_t leading = hashsoc_leading_bytes(progress->algorithm, size, stride);

	if (leading)
		absorb_blocks(progress, data, leading);
	progress->waiting = data + leading;
	progress->waiting_bytes = size - leading;
}

/* Goes on from a context, in `state`. */
HASHSOC_INLINE struct progress progress_of(const struct hashsoc_context *context, void *state, void *block)
{
	struct progress progress = {context->algorithm, state, context->count, NULL, 0, block};

	resume(state, context);
	feed(&progress, (const uint8_t *)context->block, context->position);
	return progress;
}

/* cSHAKE is SHAKE with another marker. */
static __attribute__((noinline)) void end_as_cshake(const struct progress *progress)
{
	struct hashsoc_algorithm cshake = *progress->algorithm;
	struct hashsoc_padding rule = *cshake.padding;

	rule.marker = HASHSOC_CSHAKE_MARKER;
	cshake.padding = &rule;
	cshake.software->end(progress->state, &cshake, progress->waiting, progress->waiting_bytes, progress->count);
}

static inline bool is_cshake(const struct hashsoc_context *context)
{
	return hashsoc_unlikely(context->algorithm->extendable && parameter_of(context));
}

/* Leaves in `state` the end of the context's message followed by the segments. */
static void end_after_segments(void *state, const struct hashsoc_context *context, const struct hashsoc_segment *segments,
			       size_t count)
{
	const struct hashsoc_algorithm *const algorithm = context->algorithm;
	hashsoc_word block[stride_of(algorithm) / 4];
	struct progress progress = progress_of(context, state, block);

	for (size_t i = 0; i < count; i++)
		feed(&progress, segments[i].data, segments[i].size);
	if (is_cshake(context))
		end_as_cshake(&progress);
	else
		algorithm->software->end(state, algorithm, progress.waiting, progress.waiting_bytes, progress.count);
}

/* What end_after() takes of the stack. Nothing, where no more is left than a last block whose bytes lie together. */
HASHSOC_INLINE size_t joining_bytes(const struct hashsoc_context *context, size_t size)
{
	const size_t rest = context->position + size;
	const bool joins = (size && rest != size) || rest >= context->algorithm->block_bytes || is_cshake(context);

	return hashsoc_unlikely(joins) ? JOINING_BYTES(context->algorithm) : 0;
}

/* As end_after_segments(), for `data`. */
HASHSOC_INLINE void end_after(void *state, const struct hashsoc_context *context, const void *data, size_t size)
{
	const struct hashsoc_algorithm *const algorithm = context->algorithm;
	const size_t rest = context->position + size;

	if (joining_bytes(context, size)) {
		end_after_segments(state, context, &(struct hashsoc_segment){data, size}, 1);
		return;
	}
	resume(state, context);
	algorithm->software->end(state, algorithm, size ? data : context->block, rest, context->count);
}

/* Any amount of output from a state whose message has ended. The state is left at the block that has the last of it. */
static void give(void *state, const struct hashsoc_algorithm *algorithm, uint8_t *output, size_t size)
{
	for (;;) {
		const bool more = hashsoc_unlikely(algorithm->extendable && size > algorithm->block_bytes);
		const size_t step = more ? algorithm->block_bytes : size;

		hashsoc_output(algorithm->software, state, algorithm, output, step);
		if (!more)
			return;
		algorithm->software->permute(state);
		output += step;
		size -= step;
	}
}

/* `words` has the `size` bytes that end a message, after `count` others, and room for their padding. */
static void make_form(struct form *form, const struct hashsoc_algorithm *algorithm, hashsoc_word *words, size_t size,
		      uint64_t count)
{
	const size_t leading = hashsoc_leading_bytes(algorithm, size, stride_of(algorithm)), rest = size - leading;

	*form = (struct form){
		algorithm, words, leading, count,
		{words + leading / 4, hashsoc_padded_bytes(algorithm, rest), rest, count + size},
	};
	hashsoc_pad_by_any_rule(words + leading / 4, algorithm, &form->tail);
}

/* Leaves in `state` the end of the message that `from` has begun. */
HASHSOC_INLINE void end_by_form(void *state, const void *from, const struct form *form)
{
	const struct hashsoc_software *const software = form->algorithm->software;

	hashsoc_copy_pairs(state, from, software->state_bytes);
	if (hashsoc_unlikely(form->leading_bytes))
		software->absorb(state, form->algorithm, form->words, form->leading_bytes, form->count);
	hashsoc_finish(software, state, form->algorithm, &form->tail);
}

int hashsoc_software_hash(const struct hashsoc_algorithm *algorithm, const void *data, size_t size, void *digest)
{
	return algorithm->software->hash(algorithm, data, size, digest);
}

WORK absorb(struct hashsoc_context *context, const uint8_t *data, size_t size)
{
	const struct hashsoc_algorithm *const algorithm = context->algorithm;
	struct progress progress = {algorithm, context->state, context->count, NULL, 0, NULL};
	const size_t waiting = context->position;

	resume(context->state, context);
	if (waiting) {
		const size_t step = short_of_strides(algorithm, waiting);

		if (step)
			memcpy((uint8_t *)context->block + waiting, data, step);
		absorb_blocks(&progress, context->block, waiting + step);
		data += step;
		size -= step;
	}
	if (size)
		absorb_blocks(&progress, data, size);
	context->count = progress.count;
}

int hashsoc_software_update(struct hashsoc_context *context, const void *data, size_t size, size_t kept)
{
	absorb(context, data, size);
	note_absorbed(context, (const uint8_t *)data + size, kept);
	return wipe_stack(context->algorithm, 0);
}

/* A key may have passed through the block. */
int hashsoc_software_begin(struct hashsoc_context *context, const struct hashsoc_segment *segments, size_t count)
{
	for (size_t i = 0; i < count; i++)
		hashsoc_update(context, segments[i].data, segments[i].size);
	hashsoc_wipe(context->block, sizeof(context->block));
	return 0;
}

WORK conclude_segments(const struct hashsoc_context *context, const struct hashsoc_segment *segments, size_t count,
		       void *output, size_t output_bytes)
{
	uint64_t state[context->algorithm->software->state_bytes / 8];

	end_after_segments(state, context, segments, count);
	give(state, context->algorithm, output, output_bytes);
}

int hashsoc_software_conclude_segments(const struct hashsoc_context *context, const struct hashsoc_segment *segments,
				       size_t count, void *output, size_t output_bytes)
{
	const struct hashsoc_algorithm *const algorithm = context->algorithm; /* the output may overwrite the context */

	conclude_segments(context, segments, count, output, output_bytes);
	return wipe_stack(algorithm, JOINING_BYTES(algorithm));
}

int hashsoc_software_hash_segments(const struct hashsoc_algorithm *algorithm, const struct hashsoc_segment *segments,
				   size_t count, void *digest)
{
	struct hashsoc_context empty;

	note_opened(&empty, algorithm, HASHSOC_SW, HASHSOC_FOR_HASH);
	return hashsoc_software_conclude_segments(&empty, segments, count, digest, algorithm->digest_bytes);
}

WORK conclude(const struct hashsoc_context *context, const void *data, size_t size, void *output, size_t output_bytes)
{
	const struct hashsoc_algorithm *const algorithm = context->algorithm;
	uint64_t state[algorithm->software->state_bytes / 8];

	end_after(state, context, data, size);
	if (hashsoc_unlikely(output_bytes > algorithm->digest_bytes))
		give(state, algorithm, output, output_bytes);
	else
		hashsoc_output(algorithm->software, state, algorithm, output, output_bytes);
}

int hashsoc_software_conclude(const struct hashsoc_context *context, const void *data, size_t size, void *output,
			      size_t output_bytes)
{
	const struct hashsoc_algorithm *const algorithm = context->algorithm; /* the output may overwrite the context */
	const size_t extra = joining_bytes(context, size);

	conclude(context, data, size, output, output_bytes);
	return wipe_stack(algorithm, extra ?: FRAME_BYTES);
}

/* The state ends where it lies, since the context is then wiped. */
WORK final(struct hashsoc_context *context, void *digest)
{
	end_after(context->state, context, NULL, 0);
	hashsoc_output(context->algorithm->software, context->state, context->algorithm, digest, context->digest_bytes);
}

int hashsoc_software_final(struct hashsoc_context *context, void *digest)
{
	const struct hashsoc_algorithm *const algorithm = context->algorithm;
	const size_t extra = joining_bytes(context, 0);

	final(context, digest);
	wipe_part(context->state, algorithm->software->state_bytes);
	hashsoc_close(context);
	return wipe_stack(algorithm, extra);
}

WORK squeeze(struct hashsoc_context *context, uint8_t *output, size_t size, const void *tail, size_t tail_bytes)
{
	const struct hashsoc_algorithm *const algorithm = context->algorithm;
	const size_t rest = size % algorithm->block_bytes, whole = size - rest;

	if (context->phase == HASHSOC_SQUEEZING)
		algorithm->software->permute(context->state);
	else
		end_after_segments(context->state, context, &(struct hashsoc_segment){tail, tail_bytes}, 1);
	if (whole) {
		give(context->state, algorithm, output, whole);
		if (rest == 0)
			return; /* nothing of this block is left to give */
		algorithm->software->permute(context->state);
	}
	give(context->state, algorithm, (uint8_t *)context->block, algorithm->block_bytes);
	if (rest)
		memcpy(output + whole, context->block, rest);
}

int hashsoc_software_squeeze(struct hashsoc_context *context, void *output, size_t size, const void *tail,
			     size_t tail_bytes)
{
	const size_t extra = context->phase == HASHSOC_SQUEEZING ? 0 : JOINING_BYTES(context->algorithm);

	squeeze(context, output, size, tail, tail_bytes);
	note_squeezed(context, HASHSOC_SW, position_after(context, size));
	return wipe_stack(context->algorithm, extra);
}

/* The most that a form takes whose last `size` bytes change. */
static size_t form_bytes(const struct hashsoc_algorithm *algorithm, size_t size)
{
	return hashsoc_padded_bytes(algorithm, stride_of(algorithm) + size);
}

/* The whole blocks before the counter are the same in every step, so they are absorbed once. */
WORK iterate(const struct hashsoc_context *start, const uint8_t *prefix, size_t prefix_bytes, const void *input,
	     void *output, size_t value_bytes, size_t steps)
{
	const struct hashsoc_algorithm *const algorithm = start->algorithm;
	const size_t counter_bytes = prefix_bytes != 0;
	uint64_t from[algorithm->software->state_bytes / 8], state[algorithm->software->state_bytes / 8];
	hashsoc_word words[form_bytes(algorithm, counter_bytes + value_bytes) / 4];
	struct progress progress = progress_of(start, from, words);
	struct form form;

	feed(&progress, prefix, prefix_bytes - counter_bytes);
	if (progress.waiting_bytes && progress.waiting != progress.block)
		memcpy(words, progress.waiting, progress.waiting_bytes);

	uint8_t *const counter = progress.block + progress.waiting_bytes, *const value = counter + counter_bytes;

	if (counter_bytes)
		*counter = prefix[prefix_bytes - 1];
	memcpy(value, input, value_bytes);
	make_form(&form, algorithm, words, progress.waiting_bytes + counter_bytes + value_bytes, progress.count);
	for (; steps; steps--) {
		end_by_form(state, from, &form);
		hashsoc_output(algorithm->software, state, algorithm, value, value_bytes);
		*counter += (uint8_t)counter_bytes;
	}
	memcpy(output, value, value_bytes);
}

int hashsoc_software_iterate(const struct hashsoc_context *start, const void *prefix, size_t prefix_bytes,
			     const void *input, void *output, size_t value_bytes, size_t steps)
{
	const struct hashsoc_algorithm *const algorithm = start->algorithm;

	if (steps == 0) {
		memmove(output, input, value_bytes);
		return 0;
	}
	iterate(start, prefix, prefix_bytes, input, output, value_bytes, steps);
	return wipe_stack(algorithm,
			  2 * FRAME_BYTES + algorithm->software->state_bytes + form_bytes(algorithm, 1 + value_bytes));
}

WORK hmac(const struct hashsoc_context *inner, const void *data, size_t size, const struct hashsoc_context *outer,
	  void *tag)
{
	const size_t digest_bytes = outer->digest_bytes;
	digest_buffer between;

	conclude(inner, data, size, between, digest_bytes);
	conclude(outer, between, digest_bytes, tag, digest_bytes);
}

int hashsoc_software_hmac(const struct hashsoc_context *inner, const void *data, size_t size,
			  const struct hashsoc_context *outer, void *tag)
{
	const struct hashsoc_algorithm *const algorithm = outer->algorithm;
	const size_t extra = joining_bytes(inner, size) | joining_bytes(outer, outer->digest_bytes);

	hmac(inner, data, size, outer, tag);
	return wipe_stack(algorithm, sizeof(digest_buffer) + (extra ?: FRAME_BYTES));
}

WORK hmac_of_segments(const struct hashsoc_hmac_key *key, const struct hashsoc_segment *segments, size_t count, void *tag)
{
	const size_t digest_bytes = key->outer.digest_bytes;
	digest_buffer between;

	conclude_segments(&key->inner, segments, count, between, digest_bytes);
	conclude(&key->outer, between, digest_bytes, tag, digest_bytes);
}

/* Adds so many further HMACs to the one in `tag`. Both pads are a block, so one form serves both hashes of each. */
WORK add_hmacs(const struct hashsoc_hmac_key *key, uint32_t count, void *tag)
{
	const struct hashsoc_algorithm *const algorithm = key->outer.algorithm;
	const struct hashsoc_software *const software = algorithm->software;
	const size_t digest_bytes = algorithm->digest_bytes;
	uint64_t state[software->state_bytes / 8];
	hashsoc_word words[hashsoc_padded_bytes(algorithm, digest_bytes) / 4], sum[sizeof(digest_buffer) / 4] = {0};
	struct form form;

	memcpy(sum, tag, digest_bytes);
	make_form(&form, algorithm, memcpy(words, tag, digest_bytes), digest_bytes, key->outer.count);
	for (; count; count--) {
		end_by_form(state, key->inner.state, &form);
		software->output(state, algorithm, words);
		end_by_form(state, key->outer.state, &form);
		software->output(state, algorithm, words);
		for (size_t i = 0; 4 * i < digest_bytes; i++)
			sum[i] ^= words[i];
	}
	memcpy(tag, sum, digest_bytes);
}

int hashsoc_software_repeat_hmac(const struct hashsoc_hmac_key *key, const struct hashsoc_segment *segments,
				 size_t count, uint32_t iterations, void *tag)
{
	const struct hashsoc_algorithm *const algorithm = key->outer.algorithm;

	hmac_of_segments(key, segments, count, tag);
	if (iterations > 1)
		add_hmacs(key, iterations - 1, tag);
	return wipe_stack(algorithm, 2 * FRAME_BYTES + sizeof(digest_buffer) +
					     hashsoc_padded_bytes(algorithm, algorithm->digest_bytes));
}
