/* `hash recv`. Nothing can be printed during a transfer, so the results wait in the work area. */
#include "choice.h"
#include "ymodem.h"

#include <hashsoc/cpu.h>
#include <hashsoc/memory.h>
#include <string.h>

#define RESULTS_BYTES (HASHSOC_WORK_BYTES - 2048)

#ifdef HASHSOC_CSR_DRAM_SETUP
#define DRAM_ORIGIN HASHSOC_DRAM_ORIGIN
#else
#define DRAM_ORIGIN 0u /* which leaves out the code that stores */
#endif

/* It is followed by the digest or, for long output, the context; by the end of a stored file; and by the name. */
struct result {
	uint64_t cycles;
	uint64_t output[];
};

struct reception {
	_Alignas(8) uint8_t block[HASHSOC_YMODEM_BLOCK_BYTES];
	_Alignas(8) uint8_t results[RESULTS_BYTES];
	size_t used; /* by whole files */
	struct hashsoc_cshake context;
	const struct hashsoc_choice *choice;
	uint32_t store_from, store_at; /* addresses in DRAM; 0 if the files are only hashed */
};

_Static_assert(sizeof(struct reception) <= HASHSOC_WORK_BYTES, "it lives in the work area");

static struct result *result_at(struct reception *reception, size_t offset)
{
	return (struct result *)(reception->results + offset);
}

static bool stores(const struct reception *reception)
{
	return DRAM_ORIGIN && reception->store_from;
}

static size_t name_offset(const struct reception *reception)
{
	const struct hashsoc_choice *choice = reception->choice;

	return sizeof(struct result) + stores(reception) * sizeof(uint32_t) +
	       (hashsoc_choice_is_long(choice) ? sizeof(struct hashsoc_cshake) : choice->output_bytes);
}

static char *name_of(const struct reception *reception, struct result *result)
{
	return (char *)result + name_offset(reception);
}

static size_t result_bytes(const struct reception *reception, const char *name)
{
	return (name_offset(reception) + strlen(name) + 1 + 7) / 8 * 8;
}

static int begin_file(void *user, const char *name)
{
	struct reception *reception = user;
	struct result *result = result_at(reception, reception->used);

	if (result_bytes(reception, name) > RESULTS_BYTES - reception->used)
		return -ENOMEM;
	memcpy(name_of(reception, result), name, strlen(name) + 1);

	const uint32_t start = hashsoc_cycles();
	const int error = hashsoc_choice_begin(reception->choice, &reception->context);

	result->cycles = hashsoc_cycles() - start;
	return error;
}

static int add_data(void *user, const void *data, size_t size)
{
	struct reception *reception = user;

	if (stores(reception)) {
		if (size > DRAM_ORIGIN + hashsoc_dram_size - reception->store_at)
			return -EFAULT;
		memcpy((void *)(uintptr_t)reception->store_at, data, size);
		reception->store_at += (uint32_t)size;
	}

	const uint32_t start = hashsoc_cycles();
	const int error = hashsoc_update(&reception->context.sponge, data, size);

	result_at(reception, reception->used)->cycles += hashsoc_cycles() - start;
	return error;
}

static int end_file(void *user)
{
	struct reception *reception = user;
	const struct hashsoc_choice *choice = reception->choice;
	struct result *result = result_at(reception, reception->used);

	if (hashsoc_choice_is_long(choice)) {
		memcpy(result->output, &reception->context, sizeof(reception->context));
	} else {
		uint8_t *const digest = (uint8_t *)result->output;
		const uint32_t start = hashsoc_cycles();
		const int error = hashsoc_choice_output(choice, &reception->context, digest, choice->output_bytes);

		result->cycles += hashsoc_cycles() - start;
		if (error)
			return error;
	}
	if (stores(reception))
		memcpy(name_of(reception, result) - sizeof(uint32_t), &reception->store_at, sizeof(uint32_t));
	reception->used += result_bytes(reception, name_of(reception, result));
	return 0;
}

static int print_results(struct reception *reception, bool with_cycles)
{
	const struct hashsoc_choice *choice = reception->choice;

	for (size_t offset = 0; offset < reception->used;) {
		struct result *result = result_at(reception, offset);
		const char *name = name_of(reception, result);

		if (hashsoc_choice_is_long(choice)) {
			memcpy(&reception->context, result->output, sizeof(reception->context));

			const int error = hashsoc_choice_print(choice, &reception->context, &result->cycles);

			if (error)
				return hashsoc_explain(error);
		} else {
			hashsoc_print_hex(result->output, choice->output_bytes);
		}
		hashsoc_print("  %s\n", name);
		if (with_cycles)
			hashsoc_print("cycles: %llu\n", (unsigned long long)result->cycles);
		if (stores(reception)) {
			const uint32_t start = reception->store_from;

			memcpy(&reception->store_from, name - sizeof(uint32_t), sizeof(uint32_t));
			hashsoc_print("stored: 0x%x %u\n", (unsigned)start, (unsigned)(reception->store_from - start));
		}
		offset += result_bytes(reception, name);
	}
	return 0;
}

static int receive(const struct hashsoc_choice *choice, bool with_cycles, uint32_t store_from)
{
	static const struct hashsoc_ymodem_sink sink = {begin_file, add_data, end_file};
	struct reception *reception = hashsoc_work_area;
	const char *cause;

	reception->choice = choice;
	reception->used = 0;
	reception->store_from = reception->store_at = store_from;

	const int error = hashsoc_ymodem_receive(&sink, reception, reception->block, &cause);

	hashsoc_print("\n"); /* a terminal may have shown the protocol's characters */

	const int print_error = print_results(reception, with_cycles);

	hashsoc_wipe(reception, offsetof(struct reception, used)); /* a file may be a key, and so may its digest */
	hashsoc_wipe(&reception->context, sizeof(reception->context));
	if (print_error)
		return print_error;
	if (cause)
		return hashsoc_fail(error, "%s", cause);
	if (error == -ENOMEM)
		return hashsoc_fail(error, "too many files for one batch; send the rest in another");
	if (DRAM_ORIGIN && error == -EFAULT)
		return hashsoc_fail(error, "a file passes the end of the DRAM");
	return hashsoc_explain(error);
}

static int parse_place(const char *text, uint32_t *address)
{
	if (!DRAM_ORIGIN || !hashsoc_dram_size)
		return hashsoc_fail(-ENODEV, "-s needs DRAM");
	return hashsoc_parse_number("-s", text, DRAM_ORIGIN, DRAM_ORIGIN + (uint32_t)hashsoc_dram_size - 1, address);
}

int hashsoc_run_recv(int argc, char **argv)
{
	struct hashsoc_choice_words words = {0};
	struct hashsoc_choice choice;
	char *with_cycles = NULL, *place = NULL;
	uint32_t store_from = 0;
	const struct hashsoc_option options[] = {
		{"-e", true, &words.engine}, {"-l", true, &words.length}, {"-k", true, &words.key},
		{"-C", true, &words.custom}, {"-c", false, &with_cycles}, {"-s", true, &place}, {0},
	};
	const int count = hashsoc_parse_options(argc, argv, options);

	if (count != 1)
		return count < 0 ? count : hashsoc_fail_usage(argv[0]);
	if (hashsoc_print_redirect)
		return hashsoc_fail_off_uart();
	words.algorithm = argv[1];

	int error = hashsoc_choice_parse(&choice, &words);

	if (!error && place)
		error = parse_place(place, &store_from);
	if (!error)
		error = receive(&choice, with_cycles, store_from);
	hashsoc_wipe(&choice, sizeof(choice));
	return error;
}
