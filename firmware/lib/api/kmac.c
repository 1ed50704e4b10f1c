/* cSHAKE and KMAC (SP 800-185). Their strings and the framing around them are segments, which an engine gathers. */
#include "engines.h"

#define AS_CSHAKE 1 /* SHAKE's parameter */
#define MOST_RATE 168
#define MOST_STRINGS 3
#define MOST_ENCODED_BYTES (sizeof(size_t) + 2)

enum side { LEFT, RIGHT };

struct message {
	struct hashsoc_segment segments[2 * MOST_STRINGS + 4]; /* also two runs of zeros, the data and the tag's size */
	uint8_t encodings[MOST_STRINGS * (2 + MOST_ENCODED_BYTES)];
};

/* left_encode() or right_encode() of the bits in `size` bytes. Returns its end. */
HASHSOC_INLINE uint8_t *encode_bits(uint8_t *bytes, size_t size, enum side side)
{
	uint8_t *last = bytes + (side == LEFT), *const first = last;

	for (size_t high = size >> 5; high; high >>= 8)
		last++;
	*(side == LEFT ? bytes : last + 1) = (uint8_t)(last - first + 1);
	*last = (uint8_t)(size << 3);
	for (uint8_t *byte = last; byte != first; size >>= 8)
		*--byte = (uint8_t)(size >> 5);
	return last + 1 + (side == RIGHT);
}

/*
 * Opens a context, and lists what it must absorb first: bytepad() of the function's name and the customisation and, for
 * KMAC, that of the key. `strings` are those two or three. Returns the number of segments, or an error.
 */
static HOT_CSHAKE __attribute__((noinline)) int open_sponge(struct hashsoc_context *sponge,
							    const struct hashsoc_algorithm *algorithm,
							    enum hashsoc_engine engine,
							    const struct hashsoc_segment *strings, size_t count,
							    struct message *message)
{
	static const uint8_t ZEROS[MOST_RATE];
	struct hashsoc_segment *segment = message->segments;
	uint8_t *end = message->encodings;
	size_t total = 0;
	const int error = check_engine(algorithm, engine);

	if (error)
		return error;

	const uint32_t id = algorithm->control & HASHSOC_JOB_ALGORITHM_MASK;

	if (hashsoc_unlikely(id != HASHSOC_SHAKE128_ID && id != HASHSOC_SHAKE256_ID))
		return -ENOTSUP;
	note_opened(sponge, algorithm, engine, count == MOST_STRINGS ? HASHSOC_FOR_KMAC : HASHSOC_FOR_HASH);
	if (hashsoc_unlikely((strings[0].size | strings[1].size) == 0))
		return 0; /* plain SHAKE */
	set_parameter(sponge, AS_CSHAKE);
	for (size_t i = 0; i < count; i++) {
		const struct hashsoc_segment string = strings[i];
		uint8_t *const start = end;

		if (string.size && !hashsoc_readable(string.data, string.size))
			return -EFAULT;
		if (overlapping(sponge, sizeof(*sponge), string.data, string.size))
			return -EINVAL;
		if (i != 1)
			*end++ = 1, *end++ = algorithm->stride;
		end = encode_bits(end, string.size, LEFT);
		*segment++ = (struct hashsoc_segment){start, (size_t)(end - start)};
		*segment++ = string;
		total += (size_t)(end - start) + string.size;
		if (i != 0) {
			*segment++ = (struct hashsoc_segment){ZEROS, short_of_strides(algorithm, total)};
			total = 0;
		}
	}
	return (int)(segment - message->segments);
}

static inline int begin(struct hashsoc_cshake *context, const struct hashsoc_algorithm *algorithm,
			enum hashsoc_engine engine, const struct hashsoc_segment *strings, size_t count)
{
	struct message message;

	if (!hashsoc_writable(context, sizeof(*context)))
		return -EFAULT;

	const int listed = open_sponge(&context->sponge, algorithm, engine, strings, count, &message);
	const int error = hashsoc_likely(listed > 0) ? ON_ENGINE(engine, begin, &context->sponge, message.segments, listed)
						     : listed;

	if (hashsoc_unlikely(error))
		hashsoc_wipe(context, sizeof(*context));
	return error;
}

/* The tag for the sponge's message, then the segments from `first` up to `end`, then `data`. `end` has room for two. */
static HOT_KMAC int conclude(const struct hashsoc_context *sponge, struct hashsoc_segment *first,
			     struct hashsoc_segment *end, const void *data, size_t size, void *tag, size_t tag_bytes)
{
	uint8_t encoding[MOST_ENCODED_BYTES];
	const int error = tag_bytes ? check_ranges(data, size, tag, tag_bytes) : -EINVAL;

	if (error)
		return error;
	*end++ = (struct hashsoc_segment){data, size};
	*end++ = (struct hashsoc_segment){encoding, (size_t)(encode_bits(encoding, tag_bytes, RIGHT) - encoding)};
	return ON_ENGINE(sponge->engine, conclude_segments, sponge, first, (size_t)(end - first), tag, tag_bytes);
}

HOT_CSHAKE int hashsoc_cshake_init(struct hashsoc_cshake *context, const struct hashsoc_algorithm *algorithm,
				   enum hashsoc_engine engine, const void *name, size_t name_bytes, const void *custom,
				   size_t custom_bytes)
{
	const struct hashsoc_segment strings[] = {{name, name_bytes}, {custom, custom_bytes}};

	return begin(context, algorithm, engine, strings, 2);
}

HOT_KMAC int hashsoc_kmac_init(struct hashsoc_cshake *context, const struct hashsoc_algorithm *algorithm,
			       enum hashsoc_engine engine, const void *key, size_t key_bytes, const void *custom,
			       size_t custom_bytes)
{
	const struct hashsoc_segment strings[] = {{"KMAC", 4}, {custom, custom_bytes}, {key, key_bytes}};

	return begin(context, algorithm, engine, strings, 3);
}

HOT_CSHAKE int hashsoc_cshake_update(struct hashsoc_cshake *context, const void *data, size_t size)
{
	return context ? hashsoc_update(&context->sponge, data, size) : -EINVAL;
}

HOT_CSHAKE int hashsoc_cshake_squeeze(struct hashsoc_cshake *context, void *output, size_t size)
{
	static const uint8_t ANY_LENGTH[] = {0, 1}; /* right_encode(0) */

	if (!context)
		return -EINVAL;
	if (context->sponge.phase == HASHSOC_SQUEEZING)
		return hashsoc_squeeze(&context->sponge, output, size);
	return hashsoc_begin_output(&context->sponge, output, size, ANY_LENGTH,
				    context->sponge.purpose == HASHSOC_FOR_KMAC ? sizeof(ANY_LENGTH) : 0);
}

HOT_KMAC int hashsoc_kmac_continue(const struct hashsoc_cshake *start, const void *data, size_t size, void *tag,
				   size_t tag_bytes)
{
	struct hashsoc_segment segments[2];

	if (!start || !is_open_for(&start->sponge, HASHSOC_FOR_KMAC))
		return -EINVAL;
	return conclude(&start->sponge, segments, segments, data, size, tag, tag_bytes);
}

HOT_KMAC int hashsoc_kmac_final(struct hashsoc_cshake *context, void *tag, size_t tag_bytes)
{
	const int error = overlapping(context, sizeof(*context), tag, tag_bytes)
				  ? -EINVAL
				  : hashsoc_kmac_continue(context, NULL, 0, tag, tag_bytes);

	if (!error)
		hashsoc_close(&context->sponge);
	return error;
}

/* One job reads the key where it lies, so there is nothing to wipe. */
HOT_KMAC int hashsoc_kmac(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *key,
			  size_t key_bytes, const void *custom, size_t custom_bytes, const void *data, size_t size,
			  void *tag, size_t tag_bytes)
{
	const struct hashsoc_segment strings[] = {{"KMAC", 4}, {custom, custom_bytes}, {key, key_bytes}};
	struct hashsoc_context empty;
	struct message message;
	const int listed = open_sponge(&empty, algorithm, engine, strings, 3, &message);

	if (listed < 0)
		return listed;
	return conclude(&empty, message.segments, message.segments + listed, data, size, tag, tag_bytes);
}
