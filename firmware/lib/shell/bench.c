/* `hash bench`: its arguments and its table. */
#include "measure.h"

#include <hashsoc/driver.h>
#include <string.h>

struct bench {
	struct hashsoc_trial trial;
	const struct hashsoc_algorithm *only; /* NULL for all */
	uint32_t sizes[HASHSOC_MAX_ARGUMENTS];
	int size_count;
	unsigned mismatches;
	bool raw; /* whole counts for the host, in place of the table */
};

/* A long division by bits, since the compiler's 64-bit one is a kilobyte of code. */
static __attribute__((noinline)) uint64_t rounded(uint64_t numerator, uint64_t denominator)
{
	uint64_t bits = numerator + denominator / 2, rest = 0; /* the quotient's come in as the numerator's go out */

	for (int i = 0; i < 64; i++) {
		rest = rest << 1 | bits >> 63;
		bits <<= 1;
		if (rest >= denominator) {
			rest -= denominator;
			bits |= 1;
		}
	}
	return bits;
}

/* A count of 0 stands for an absent engine. */
static void print_cycles(uint64_t cycles, uint32_t messages)
{
	if (cycles)
		hashsoc_print(" %10llu", (unsigned long long)rounded(cycles, messages));
	else
		hashsoc_print(" %10s", "-");
}

static void print_ratio(uint64_t numerator, uint64_t denominator)
{
	if (numerator && denominator) {
		const unsigned hundredths = (unsigned)rounded(100 * numerator, denominator);

		hashsoc_print(" %6u.%02u", hundredths / 100, hundredths % 100);
	} else {
		hashsoc_print(" %9s", "-");
	}
}

static int print_row(struct bench *bench)
{
	const struct hashsoc_trial *trial = &bench->trial;
	const uint32_t jobs = trial->batch ? trial->batch : 1, messages = jobs * (trial->steps ? trial->steps : 1);
	const uint64_t bytes = (uint64_t)trial->size * messages;
	struct hashsoc_measurement results[2] = {0};
	const struct hashsoc_measurement *hw = &results[HASHSOC_HW], *sw = &results[HASHSOC_SW];

	for (enum hashsoc_engine engine = HASHSOC_HW; engine <= HASHSOC_SW; engine++) {
		if (hashsoc_console_interrupted())
			return hashsoc_explain(-ECANCELED);

		const int error =
			hashsoc_has(trial->algorithm, engine) ? hashsoc_measure(trial, engine, &results[engine]) : 0;

		if (error)
			return hashsoc_explain(error);
	}

	const uint64_t build_cycles = (hw->cycles ? hw : sw)->build_cycles;
	const bool compared = hw->cycles && sw->cycles;
	const bool mismatch = compared && memcmp(hw->digest, sw->digest, sizeof(hw->digest)) != 0;
	const char *verdict = mismatch ? "MISMATCH" : compared ? "ok" : "-";

	bench->mismatches += mismatch;
	if (bench->raw) {
		hashsoc_print("%llu %llu %llu %s\n", (unsigned long long)hw->cycles, (unsigned long long)sw->cycles,
			      (unsigned long long)build_cycles, verdict);
		return 0;
	}
	hashsoc_print("%-12s %7u", trial->algorithm->name, (unsigned)trial->size);
	print_cycles(hw->cycles, messages);
	print_cycles(sw->cycles, messages);
	print_ratio(hw->cycles, bytes);
	print_ratio(sw->cycles, bytes);
	print_ratio(sw->cycles, hw->cycles);
	hashsoc_print(" %6s", verdict);
	if (trial->batch) {
		print_cycles(build_cycles, jobs);
		print_ratio(sw->cycles, hw->cycles + hw->build_cycles);
	}
	hashsoc_print("\n");
	return 0;
}

static int parse_operands(struct bench *bench, int count, char **operands)
{
	static const uint16_t default_sizes[] = {0, 8, 64, 100, 576, 1536, 4096, 16384};
	/* No algorithm's name starts with a digit or a sign. */
	const bool named = count && hashsoc_digit(*operands[0]) > 9 && *operands[0] != '-';
	const uint32_t least = bench->trial.steps != 0; /* a chain's value has a byte or more */
	int error = 0;

	if (named && strcmp(operands[0], "all") != 0)
		error = hashsoc_parse_algorithm(operands[0], &bench->only);
	if (count - named > HASHSOC_MAX_ARGUMENTS)
		return hashsoc_fail_usage("bench");
	for (int i = named; i < count && !error; i++)
		error = hashsoc_parse_number("SIZE", operands[i], least, hashsoc_max_bench_bytes(&bench->trial),
					     &bench->sizes[bench->size_count++]);
	if (count == named) {
		for (size_t i = least; i < sizeof(default_sizes) / sizeof(*default_sizes); i++)
			bench->sizes[bench->size_count++] = default_sizes[i];
	}
	return error;
}

/* Why the trial's method cannot be used with an algorithm, or NULL. */
static const char *lacks_method(const struct hashsoc_trial *trial, const struct hashsoc_algorithm *algorithm)
{
	return trial->squeeze && !algorithm->extendable ? "squeezing" : hashsoc_lacking(trial->construction, algorithm);
}

static int parse_source(struct hashsoc_trial *trial, const char *name)
{
#ifdef HASHSOC_CSR_DRAM_SETUP
	if (strcmp(name, "dram") == 0) {
		trial->source = (const uint8_t *)HASHSOC_DRAM_ORIGIN;
		trial->source_bytes = hashsoc_dram_size;
	}
#endif
#ifdef HASHSOC_CSR_FLASH_CONTROL
	if (strcmp(name, "flash") == 0) {
		trial->source = (const uint8_t *)HASHSOC_SPIFLASH_ORIGIN;
		trial->source_bytes = hashsoc_flash_size;
	}
#endif
	if (trial->source_bytes || strcmp(name, "ram") == 0)
		return 0;
	return hashsoc_fail(-EINVAL, "this SoC has no memory '%s'; see 'hash info'", name);
}

static int parse(struct bench *bench, int argc, char **argv)
{
	enum { BATCH, UPDATE, SQUEEZE, STEPS, VALUE, OFFSET, COLD, HMAC, KMAC, CSHAKE, SOURCE, RAW, OPTIONS };
	static const uint32_t MOST[] = {
		HASHSOC_MAX_BENCH_BATCH, INT32_MAX, HASHSOC_MAX_BENCH_SQUEEZE, HASHSOC_MAX_BENCH_STEPS,
		HASHSOC_MAX_DIGEST_BYTES, HASHSOC_MAX_BENCH_OFFSET,
	};
	struct hashsoc_trial *const trial = &bench->trial;
	uint32_t *const numbers[] = {
		&trial->batch, &trial->update, &trial->squeeze, &trial->steps, &trial->value, &trial->offset,
	};
	char *given[OPTIONS] = {0};
	const struct hashsoc_option options[] = {
		{"--batch", true, &given[BATCH]}, {"--update", true, &given[UPDATE]}, {"--squeeze", true, &given[SQUEEZE]},
		{"--steps", true, &given[STEPS]}, {"--value", true, &given[VALUE]}, {"--offset", true, &given[OFFSET]},
		{"--cold", false, &given[COLD]}, {"--hmac", false, &given[HMAC]}, {"--kmac", false, &given[KMAC]},
		{"--cshake", false, &given[CSHAKE]}, {"--source", true, &given[SOURCE]}, {"--raw", false, &given[RAW]}, {0},
	};
	const int count = hashsoc_parse_options(argc, argv, options);
	int error = count < 0 ? count : 0;

	trial->value = HASHSOC_MAX_DIGEST_BYTES;
	for (int i = BATCH; i <= OFFSET && !error; i++) {
		if (given[i])
			error = hashsoc_parse_number(options[i].name, given[i], i != OFFSET, MOST[i], numbers[i]);
	}
	if (!error && given[SOURCE])
		error = parse_source(trial, given[SOURCE]);
	if (error || (error = parse_operands(bench, count, argv + 1)))
		return error;
	bench->raw = given[RAW];
	trial->cold = given[COLD];
	trial->construction = given[HMAC] ? HASHSOC_HMAC : given[KMAC] ? HASHSOC_KMAC : given[CSHAKE] ? HASHSOC_CSHAKE : HASHSOC_PLAIN;
	if (!!given[HMAC] + !!given[KMAC] + !!given[CSHAKE] + !!trial->update + !!trial->squeeze + (trial->steps || trial->batch) > 1)
		return hashsoc_fail(-EINVAL, "choose one of --hmac, --kmac, --cshake, --update, --squeeze, and --steps or --batch");
	if (given[VALUE] && !trial->steps)
		return hashsoc_fail(-EINVAL, "--value needs --steps");

	const char *const lacking = bench->only ? lacks_method(trial, bench->only) : NULL;

	return lacking ? hashsoc_fail(-ENOTSUP, "%s is not defined over %s", lacking, bench->only->name) : 0;
}

int hashsoc_run_bench(int argc, char **argv)
{
	struct bench bench = {0};
	int error = parse(&bench, argc, argv);

	if (error)
		return error;
	if (!hashsoc_engine_matches())
		return hashsoc_explain(-ENODEV);
	if (!bench.raw)
		hashsoc_print("algorithm      bytes  hw-cycles  sw-cycles    hw-c/B    sw-c/B  speed-up digest%s\n",
			      bench.trial.batch ? " job-cycles with-jobs" : "");
	for (const struct hashsoc_algorithm *const *each = hashsoc_algorithms; *each; each++) {
		if ((bench.only && *each != bench.only) || lacks_method(&bench.trial, *each))
			continue;
		bench.trial.algorithm = *each;
		for (int i = 0; i < bench.size_count; i++) {
			bench.trial.size = bench.sizes[i];
			hashsoc_choose_message(&bench.trial);
			if ((error = print_row(&bench)))
				return error;
		}
	}
	return bench.mismatches ? hashsoc_fail(-EIO, "the engines disagree in %u rows", bench.mismatches) : 0;
}
