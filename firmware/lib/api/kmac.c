/*
 * cSHAKE and KMAC (SP 800-185). They differ from SHAKE in a prefix, and in the bits that end the message. The engines
 * know only SHAKE's, so the last block is padded here and absorbed like any other. That leaves the first block of output.
 */
#include "engines.h"
#include "software.h"

#define MOST_ENCODED_BYTES 9

enum function { SHAKE, CSHAKE, KMAC };
enum side { LEFT, RIGHT };

/* left_encode() or right_encode(). Returns the size. */
static size_t encode(uint8_t *bytes, uint64_t value, enum side side)
{
	size_t size = 1;

	for (uint64_t rest = value >> 8; rest; rest >>= 8)
		size++;
	bytes[side == LEFT ? 0 : size] = (uint8_t)size;
	for (size_t i = size; i; i--, value >>= 8)
		bytes[i - (side == RIGHT)] = (uint8_t)value;
	return size + 1;
}

static int add_number(struct hashsoc_context *sponge, uint64_t value)
{
	uint8_t bytes[MOST_ENCODED_BYTES];

	return hashsoc_update(sponge, bytes, encode(bytes, value, LEFT));
}

/* bytepad() of the strings, each by encode_string(). */
static int add_padded(struct hashsoc_context *sponge, const struct hashsoc_segment *strings, size_t count)
{
	const size_t rate = sponge->algorithm->block_bytes;
	int error = add_number(sponge, rate);

	for (; !error && count; count--, strings++) {
		if (!(error = add_number(sponge, 8 * (uint64_t)strings->size)))
			error = hashsoc_update(sponge, strings->data, strings->size);
	}
	if (error || sponge->position == 0)
		return error;
	memset((uint8_t *)sponge->block + sponge->position, 0, rate - sponge->position);
	sponge->position = (uint8_t)rate;
	return hashsoc_flush(sponge);
}

/* `strings` are the function's name, the customisation and, for KMAC, the key. */
static int begin(struct hashsoc_cshake *context, const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine,
		 const struct hashsoc_segment *strings, enum function function)
{
	if (!hashsoc_writable(context, sizeof(*context)))
		return -EFAULT;

	int error = hashsoc_init(&context->sponge, algorithm, engine);

	if (!error) {
		const uint32_t id = algorithm->control & HASHSOC_JOB_ALGORITHM_MASK;

		error = id == HASHSOC_SHAKE128_ID || id == HASHSOC_SHAKE256_ID ? 0 : -ENOTSUP;
	}
	if (!error && function != SHAKE)
		error = add_padded(&context->sponge, strings, 2);
	if (!error && function == KMAC)
		error = add_padded(&context->sponge, strings + 2, 1);
	context->function = (uint8_t)function;
	if (error)
		hashsoc_wipe(context, sizeof(*context));
	return error;
}

/* It is one update, so that a failure leaves the context as it was. `output_bytes` is 0 for KMACXOF. */
static int end_message(struct hashsoc_cshake *context, size_t output_bytes)
{
	struct hashsoc_context *const sponge = &context->sponge;
	const struct hashsoc_algorithm *const algorithm = sponge->algorithm;
	_Alignas(4) uint8_t tail[MOST_ENCODED_BYTES + HASHSOC_MAX_BLOCK_BYTES];
	const size_t encoded = context->function == KMAC ? encode(tail, 8 * (uint64_t)output_bytes, RIGHT) : 0;
	const size_t padding = algorithm->block_bytes - beyond_strides(algorithm, sponge->position + encoded);

	memset(tail + encoded, 0, padding);
	tail[encoded] = 0x04;
	tail[encoded + padding - 1] |= 0x80;

	const int error = hashsoc_update(sponge, tail, encoded + padding);

	if (error)
		return error;
	if (sponge->engine == HASHSOC_SW) {
		algorithm->software->extract(sponge->state, (hashsoc_word *)sponge->block, algorithm->block_bytes);
		hashsoc_wipe_stack(algorithm->software->stack_bytes);
	}
	note_squeezed(sponge, 0);
	return 0;
}

int hashsoc_cshake_init(struct hashsoc_cshake *context, const struct hashsoc_algorithm *algorithm,
			enum hashsoc_engine engine, const void *name, size_t name_bytes, const void *custom,
			size_t custom_bytes)
{
	const struct hashsoc_segment strings[] = {{name, name_bytes}, {custom, custom_bytes}};

	return begin(context, algorithm, engine, strings, name_bytes || custom_bytes ? CSHAKE : SHAKE);
}

int hashsoc_kmac_init(struct hashsoc_cshake *context, const struct hashsoc_algorithm *algorithm,
		      enum hashsoc_engine engine, const void *key, size_t key_bytes, const void *custom,
		      size_t custom_bytes)
{
	const struct hashsoc_segment strings[] = {{"KMAC", 4}, {custom, custom_bytes}, {key, key_bytes}};

	return begin(context, algorithm, engine, strings, KMAC);
}

int hashsoc_cshake_update(struct hashsoc_cshake *context, const void *data, size_t size)
{
	return context ? hashsoc_update(&context->sponge, data, size) : -EINVAL;
}

int hashsoc_cshake_squeeze(struct hashsoc_cshake *context, void *output, size_t size)
{
	if (!context)
		return -EINVAL;
	if (context->sponge.phase == HASHSOC_ABSORBING && context->function != SHAKE) {
		const int error = hashsoc_writable(output, size) ? end_message(context, 0) : -EFAULT;

		if (error)
			return error;
	}
	return hashsoc_squeeze(&context->sponge, output, size);
}

int hashsoc_kmac_final(struct hashsoc_cshake *context, void *tag, size_t tag_bytes)
{
	if (!context || context->sponge.phase != HASHSOC_ABSORBING || context->function != KMAC || tag_bytes == 0)
		return -EINVAL;

	int error = hashsoc_writable(tag, tag_bytes) ? end_message(context, tag_bytes) : -EFAULT;

	if (error)
		return error;
	error = hashsoc_squeeze(&context->sponge, tag, tag_bytes);
	hashsoc_close(&context->sponge);
	return error;
}

int hashsoc_kmac(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *key,
		 size_t key_bytes, const void *custom, size_t custom_bytes, const void *data, size_t size, void *tag,
		 size_t tag_bytes)
{
	struct hashsoc_cshake context;
	int error = hashsoc_kmac_init(&context, algorithm, engine, key, key_bytes, custom, custom_bytes);

	if (error)
		return error;
	if ((error = hashsoc_update(&context.sponge, data, size)) || (error = hashsoc_kmac_final(&context, tag, tag_bytes)))
		hashsoc_wipe(&context, sizeof(context));
	return error;
}
