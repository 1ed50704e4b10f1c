#include "choice.h"

#include <hashsoc/cpu.h>
#include <hashsoc/driver.h>
#include <string.h>

static int parse_engine(struct hashsoc_choice *choice, const char *name)
{
	const char *algorithm = choice->algorithm->name;

	if (name && strcmp(name, "hw") != 0 && strcmp(name, "sw") != 0)
		return hashsoc_fail(-EINVAL, "-e must be hw or sw, not '%s'", name);
	choice->engine = name && *name == 's' ? HASHSOC_SW : HASHSOC_HW;
	if (hashsoc_has(choice->algorithm, choice->engine))
		return choice->engine == HASHSOC_SW || hashsoc_engine_matches() ? 0 : hashsoc_explain(-ENODEV);
	if (choice->engine == HASHSOC_HW)
		return hashsoc_fail(-ENOTSUP, "this SoC has no core for %s; use '-e sw'", algorithm);
	return hashsoc_fail(-ENOTSUP, "this firmware has no software for %s; use '-e hw'", algorithm);
}

static int check_construction(const struct hashsoc_algorithm *algorithm, const struct hashsoc_choice_words *words)
{
	const bool is_kmac = words->mac ? *words->mac == 'k' : !hashsoc_lacking(HASHSOC_KMAC, algorithm);
	const char *lacking = words->key ? hashsoc_lacking(is_kmac ? HASHSOC_KMAC : HASHSOC_HMAC, algorithm) : NULL;

	if (!lacking && words->custom)
		lacking = hashsoc_lacking(HASHSOC_CSHAKE, algorithm);
	return lacking ? hashsoc_fail(-ENOTSUP, "%s is not defined over %s", lacking, algorithm->name) : 0;
}

static int parse_length(struct hashsoc_choice *choice, const struct hashsoc_choice_words *words)
{
	const struct hashsoc_algorithm *algorithm = choice->algorithm;
	uint32_t most = choice->output_bytes = algorithm->digest_bytes;

	if (!words->length)
		return 0;
	if (algorithm->extendable)
		most = words->key ? HASHSOC_MAX_DIGEST_BYTES : HASHSOC_MAX_OUTPUT_BYTES;
	else if (words->key)
		return hashsoc_fail(-EINVAL, "an HMAC has a fixed length; drop -l");
	else if (!algorithm->keyed)
		return hashsoc_fail(-EINVAL, "%s has a fixed length; drop -l", algorithm->name);
	return hashsoc_parse_number("-l", words->length, 1, most, &choice->output_bytes);
}

int hashsoc_choice_parse(struct hashsoc_choice *choice, const struct hashsoc_choice_words *words)
{
	int error;

	if ((error = hashsoc_parse_algorithm(words->algorithm, &choice->algorithm)) ||
	    (error = parse_engine(choice, words->engine)) || (error = check_construction(choice->algorithm, words)) ||
	    (error = parse_length(choice, words)))
		return error;

	const size_t spelling = words->key ? strlen(words->key) : 0;
	const int key_bytes = spelling ? hashsoc_parse_hex("KEYHEX", words->key) : 0;

	if ((error = key_bytes) >= 0)
		error = hashsoc_explain(hashsoc_choice_prepare(choice, words->key, (size_t)key_bytes, words->custom,
								words->custom ? strlen(words->custom) : 0));
	if (spelling)
		hashsoc_wipe(words->key, spelling);
	return error;
}

int hashsoc_choice_prepare(struct hashsoc_choice *choice, const void *key, size_t key_bytes, const void *custom,
			    size_t custom_bytes)
{
	const struct hashsoc_algorithm *const algorithm = choice->algorithm;
	const enum hashsoc_engine engine = choice->engine;

	if (key && algorithm->extendable) {
		choice->construction = HASHSOC_KMAC;
		if (hashsoc_choice_is_long(choice))
			return -EINVAL;
		return hashsoc_kmac_init(&choice->start, algorithm, engine, key, key_bytes, custom, custom_bytes);
	}
	if (custom_bytes) {
		choice->construction = HASHSOC_CSHAKE;
		return hashsoc_cshake_init(&choice->start, algorithm, engine, NULL, 0, custom, custom_bytes);
	}
	choice->construction = key ? HASHSOC_HMAC : HASHSOC_PLAIN;
	return key ? hashsoc_hmac_prepare(&choice->key, algorithm, engine, key, key_bytes) : 0;
}

int hashsoc_choice_begin(const struct hashsoc_choice *choice, struct hashsoc_cshake *context)
{
	struct hashsoc_context *const sponge = &context->sponge;

	if (choice->construction == HASHSOC_HMAC)
		return hashsoc_hmac_init(sponge, &choice->key);
	if (choice->construction != HASHSOC_PLAIN) {
		*context = choice->start;
		return 0;
	}
	if (choice->algorithm->keyed)
		return hashsoc_init_keyed(sponge, choice->algorithm, choice->engine, NULL, 0, choice->output_bytes);
	return hashsoc_init(sponge, choice->algorithm, choice->engine);
}

int hashsoc_choice_output(const struct hashsoc_choice *choice, struct hashsoc_cshake *context, uint8_t *output,
			   size_t size)
{
	switch (choice->construction) {
	case HASHSOC_HMAC:
		return hashsoc_hmac_final(&context->sponge, &choice->key, output);
	case HASHSOC_CSHAKE:
		return hashsoc_cshake_squeeze(context, output, size);
	case HASHSOC_KMAC:
		return hashsoc_kmac_final(context, output, size);
	default:
		return choice->algorithm->extendable ? hashsoc_squeeze(&context->sponge, output, size)
						      : hashsoc_final(&context->sponge, output);
	}
}

int hashsoc_choice_print(const struct hashsoc_choice *choice, struct hashsoc_cshake *context, uint64_t *cycles)
{
	_Alignas(4) uint8_t output[HASHSOC_MAX_DIGEST_BYTES];

	for (size_t left = choice->output_bytes, step; left; left -= step) {
		step = left < sizeof(output) ? left : sizeof(output);

		const uint32_t start = hashsoc_cycles();
		int error = hashsoc_choice_output(choice, context, output, step);

		*cycles += hashsoc_cycles() - start;
		if (!error && step < left && hashsoc_console_interrupted())
			error = -ECANCELED;
		if (error) {
			if (left < choice->output_bytes)
				hashsoc_print("\n");
			return error;
		}
		hashsoc_print_hex(output, step);
	}
	return 0;
}
