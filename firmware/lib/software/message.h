/*
 * The steps of a message that are the same for every family. Only software.h includes this.
 *
 * Each family gets its own copy of them, next to its own code. The instruction cache is direct-mapped, so one shared
 * copy would evict a part of the compression function, and be evicted by it, in every call.
 */
#ifndef HASHSOC_MESSAGE_H
#define HASHSOC_MESSAGE_H

#include <hashsoc/compiler.h>
#include <hashsoc/padding.h>

/* The less usual cases, in shared/rare.c. */
void hashsoc_pad_by_any_rule(hashsoc_word *words, const struct hashsoc_algorithm *algorithm,
			     const struct hashsoc_tail *tail);
void hashsoc_end_by_any_rule(void *state, const struct hashsoc_algorithm *algorithm, const void *rest, size_t size,
			     uint64_t count);
void hashsoc_absorb_unaligned(void *state, const struct hashsoc_algorithm *algorithm, const void *blocks, size_t size,
			      uint64_t count);
void hashsoc_output_unaligned(const void *state, const struct hashsoc_algorithm *algorithm, void *output, size_t size);

/* Copies a multiple of 8 bytes between aligned places, with no call. */
HASHSOC_INLINE void hashsoc_copy_pairs(hashsoc_word *to, const hashsoc_word *from, size_t size)
{
	for (const hashsoc_word *const end = to + size / 4; to != end; to += 2) {
		const uint32_t low = from[0], high = from[1];

		from += 2;
		__asm__("" : "+r"(from)); /* or GCC calls memcpy */
		to[0] = low;
		to[1] = high;
	}
}

HASHSOC_INLINE void hashsoc_copy_aligned(hashsoc_word *to, const void *from, size_t size)
{
	typedef uint16_t __attribute__((may_alias)) half_word;

	hashsoc_copy_pairs(to, from, size / 8 * 8);
	if (size & 4)
		to[size / 8 * 2] = ((const hashsoc_word *)from)[size / 8 * 2];
	if (size & 2)
		((half_word *)to)[size / 4 * 2] = ((const half_word *)from)[size / 4 * 2];
	if (size & 1)
		((uint8_t *)to)[size - 1] = ((const uint8_t *)from)[size - 1];
}

/*
 * Whole blocks, hashed where they lie if they are aligned. The family's `absorb` is always reached through the
 * algorithm, so that it is never inlined, which would repeat its code and its frame.
 */
HASHSOC_INLINE void hashsoc_absorb(void *state, const struct hashsoc_algorithm *algorithm, const void *blocks,
				   size_t size, uint64_t count)
{
	if (hashsoc_unlikely((uintptr_t)blocks % 4))
		hashsoc_absorb_unaligned(state, algorithm, blocks, size, count);
	else
		algorithm->software->absorb(state, algorithm, blocks, size, count);
}

/* How many of a message's last `size` bytes are not in its last block. Where padding may be empty, that may be full. */
HASHSOC_INLINE size_t hashsoc_leading_bytes(const struct hashsoc_algorithm *algorithm, size_t size, size_t block_bytes)
{
	if (__builtin_expect(size < block_bytes, 1))
		return 0;
	size -= algorithm->holds_last_byte;
	return size < 2 * block_bytes ? (size < block_bytes ? 0 : block_bytes) : size - size % block_bytes;
}

/* The size of a message's last `size` bytes with their padding. */
HASHSOC_INLINE size_t hashsoc_padded_bytes(const struct hashsoc_algorithm *algorithm, size_t size)
{
	size_t padded = algorithm->block_bytes;

	while (hashsoc_unlikely(padded < size + algorithm->padding->min_bytes))
		padded += algorithm->block_bytes;
	return padded;
}

/* Pads the message's last bytes where they lie, in `words`. `length` is the value of the length field. */
HASHSOC_INLINE void hashsoc_pad(hashsoc_word *words, const struct hashsoc_padding *rule, const struct hashsoc_tail *tail,
				uint64_t length)
{
	uint8_t *const end = (uint8_t *)words + tail->size;
	hashsoc_word *const marked = words + tail->message_bytes / 4;

	if (hashsoc_unlikely(marked == (hashsoc_word *)end))
		return;

	const uint32_t last = *marked, marker = rule->marker;
	const unsigned kept_bits = tail->message_bytes % 4 * 8;

	for (hashsoc_word *zeros = (hashsoc_word *)end - 1; zeros > marked; zeros -= 2) {
		zeros[0] = zeros[-1] = 0;
		__asm__("" : "+r"(zeros)); /* or GCC calls memset */
	}
	*marked = (last & ~(~0u << kept_bits)) | marker << kept_bits;

	uint8_t *field = end - rule->length_from_end;
	const int step = rule->length_step;

	for (length &= rule->length_mask; length; length >>= 8, field += step)
		*field = (uint8_t)length;
	for (const struct hashsoc_fixed_byte *fixed = rule->fixed; fixed->value; fixed++)
		end[-fixed->from_end] |= fixed->value;
}

HASHSOC_INLINE void hashsoc_finish(const struct hashsoc_software *software, void *state,
				   const struct hashsoc_algorithm *algorithm, const struct hashsoc_tail *tail)
{
	if (software->finish)
		software->finish(state, algorithm, tail);
	else
		algorithm->software->absorb(state, algorithm, tail->words, tail->size, tail->total - tail->message_bytes);
}

/* Pads and absorbs the `size` bytes that end a message, after `count` others. */
HASHSOC_INLINE void hashsoc_end(const struct hashsoc_software *software, void *state,
				const struct hashsoc_algorithm *algorithm, const void *rest, size_t size, uint64_t count)
{
	/* The rest then makes no call but its last, and so saves few registers. */
	if (hashsoc_unlikely((uintptr_t)rest % 4 || algorithm->padding->counts_blocks)) {
		hashsoc_end_by_any_rule(state, algorithm, rest, size, count);
		return;
	}

	const size_t padded = hashsoc_padded_bytes(algorithm, size);
	hashsoc_word words[padded / 4];
	const struct hashsoc_tail tail = {words, padded, size, count + size};

	hashsoc_copy_aligned(words, rest, size);
	hashsoc_pad(words, algorithm->padding, &tail, tail.total << 3);
	hashsoc_finish(software, state, algorithm, &tail);
}

/* The first `size` bytes of the digest, or of a block of extendable output. */
HASHSOC_INLINE void hashsoc_output(const struct hashsoc_software *software, const void *state,
				   const struct hashsoc_algorithm *algorithm, void *output, size_t size)
{
	if (software->extract && size <= algorithm->block_bytes && ((uintptr_t)output | size) % 4 == 0)
		software->extract(state, output, size);
	else if (hashsoc_unlikely((uintptr_t)output % 4 || size != algorithm->digest_bytes))
		hashsoc_output_unaligned(state, algorithm, output, size);
	else
		software->output(state, algorithm, output);
}

/* What an interrupt at the deepest point may add to the stack. Zephyr saves 80 bytes of registers there. */
#define HASHSOC_INTERRUPT_BYTES 96

/*
 * Zeroes what a function that has returned may have left: the registers that it need not restore, and `size` bytes of
 * stack. No wiping of named buffers would reach what the compiler has spilled.
 */
static inline __attribute__((always_inline)) void hashsoc_wipe_stack(size_t size)
{
#ifdef __riscv
	register size_t depth __asm__("a0") = (size + HASHSOC_INTERRUPT_BYTES + 31) / 32 * 32;

	__asm__ volatile(".irp name, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6\n li \\name, 0\n .endr\n"
			 "sub sp, sp, a0\n add a0, a0, sp\n" /* the pointer goes there, so that a stack's guard sees it */
			 "1: .irp offset, 0, 4, 8, 12, 16, 20, 24, 28\n sw zero, \\offset(sp)\n .endr\n"
			 "addi sp, sp, 32\n bne sp, a0, 1b"
			 : "+r"(depth)
			 :
			 : "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "memory");
#else
	(void)size; /* a build for the tests' host */
#endif
}

#define HASHSOC_MESSAGE_CALLS(name, family, state_size)                                                                \
	static __attribute__((noinline)) void name##_end(void *state, const struct hashsoc_algorithm *algorithm,       \
							 const void *rest, size_t size, uint64_t count)                \
	{                                                                                                              \
		hashsoc_end(family, state, algorithm, rest, size, count);                                              \
	}                                                                                                              \
                                                                                                                       \
	static __attribute__((noinline)) void name##_digest(const struct hashsoc_algorithm *algorithm,                 \
							    const uint8_t *data, size_t size, void *digest)            \
	{                                                                                                              \
		const size_t leading = hashsoc_leading_bytes(algorithm, size, algorithm->block_bytes);                 \
		uint64_t state[(state_size) / 8];                                                                      \
                                                                                                                       \
		start(state, algorithm, algorithm->digest_bytes);                                                      \
		if (leading) {                                                                                         \
			hashsoc_absorb(state, algorithm, data, leading, 0);                                            \
			data += leading;                                                                               \
		}                                                                                                      \
		name##_end(state, algorithm, data, size - leading, leading);                                           \
		hashsoc_output(family, state, algorithm, digest, algorithm->digest_bytes);                             \
	}                                                                                                              \
                                                                                                                       \
	static int name##_hash(const struct hashsoc_algorithm *algorithm, const void *data, size_t size, void *digest) \
	{                                                                                                              \
		name##_digest(algorithm, data, size, digest);                                                          \
		hashsoc_wipe_stack(algorithm->software->stack_bytes);                                                  \
		return 0;                                                                                              \
	}

#endif
