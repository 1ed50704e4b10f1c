/* `hash text`, `hex`, `mem`, `hmac` and `kmac`. */
#include "choice.h"

#include <string.h>

/* `operands` counts those after the algorithm. They are left in argv[2] and on. */
static int parse(int argc, char **argv, int operands, struct hashsoc_choice_words *words)
{
	const struct hashsoc_option options[] = {
		{"-e", true, &words->engine}, {"-l", true, &words->length}, {"-C", true, &words->custom}, {0},
	};
	const int count = hashsoc_parse_options(argc, argv, options);

	if (count != 1 + operands)
		return count < 0 ? count : hashsoc_fail_usage(argv[0]);
	words->algorithm = argv[1];
	return 0;
}

static int print_digest(const struct hashsoc_choice_words *words, const void *data, size_t size)
{
	struct hashsoc_choice choice;
	struct hashsoc_cshake context;
	uint64_t cycles = 0;
	int error = hashsoc_choice_parse(&choice, words);

	if (error)
		return error;
	if (!(error = hashsoc_choice_begin(&choice, &context)) &&
	    !(error = hashsoc_update(&context.sponge, data, size)) &&
	    !(error = hashsoc_choice_print(&choice, &context, &cycles)))
		hashsoc_print("\n");
	hashsoc_wipe(&choice, sizeof(choice));
	hashsoc_wipe(&context, sizeof(context));
	return hashsoc_explain(error);
}

int hashsoc_run_text(int argc, char **argv)
{
	struct hashsoc_choice_words words = {0};
	const int error = parse(argc, argv, 1, &words);

	return error ? error : print_digest(&words, argv[2], strlen(argv[2]));
}

int hashsoc_run_hex(int argc, char **argv)
{
	struct hashsoc_choice_words words = {0};
	const int error = parse(argc, argv, 1, &words);
	const int size = error ? error : hashsoc_parse_hex("HEX", argv[2]);

	return size < 0 ? size : print_digest(&words, argv[2], (size_t)size);
}

int hashsoc_run_mem(int argc, char **argv)
{
	struct hashsoc_choice_words words = {0};
	uint32_t address, size;
	int error;

	if ((error = parse(argc, argv, 2, &words)) ||
	    (error = hashsoc_parse_number("ADDR", argv[2], 0, UINT32_MAX, &address)) ||
	    (error = hashsoc_parse_number("LEN", argv[3], 0, UINT32_MAX, &size)))
		return error;
	return print_digest(&words, (const void *)(uintptr_t)address, size);
}

int hashsoc_run_mac(int argc, char **argv)
{
	struct hashsoc_choice_words words = {0};
	const int error = parse(argc, argv, 2, &words);

	if (error)
		return error;
	words.mac = argv[0];
	words.key = argv[2];
	return print_digest(&words, argv[3], strlen(argv[3]));
}
