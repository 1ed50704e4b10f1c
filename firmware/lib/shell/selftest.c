/* `hash selftest`. */
#include "commands.h"

#include <hashsoc/driver.h>
#include <string.h>

typedef uint8_t digest_buffer[HASHSOC_MAX_DIGEST_BYTES];

/* The catalogue has the start of the empty message's published digest. */
static bool knows_answer(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine)
{
	digest_buffer digest = {0};

	return hashsoc_hash(algorithm, engine, NULL, 0, digest) == 0 &&
	       memcmp(digest, algorithm->check, sizeof(algorithm->check)) == 0;
}

/* Several blocks at an odd address: whole on each engine, and in two parts, which saves and restores the state. */
static bool agrees_on_blocks(const struct hashsoc_algorithm *algorithm)
{
	const uint8_t *const message = HASHSOC_SAMPLE + 1;
	const size_t first = algorithm->block_bytes + 11u, size = 2 * first;
	const enum hashsoc_engine engine = hashsoc_has(algorithm, HASHSOC_HW) ? HASHSOC_HW : HASHSOC_SW;
	struct hashsoc_context context;
	digest_buffer in_parts = {0};

	if (hashsoc_init(&context, algorithm, engine) || hashsoc_update(&context, message, first) ||
	    hashsoc_update(&context, message + first, size - first) || hashsoc_final(&context, in_parts))
		return false;
	for (enum hashsoc_engine each = HASHSOC_HW; each <= HASHSOC_SW; each++) {
		digest_buffer whole = {1};

		if (hashsoc_has(algorithm, each) && (hashsoc_hash(algorithm, each, message, size, whole) ||
						     memcmp(whole, in_parts, algorithm->digest_bytes) != 0))
			return false;
	}
	return true;
}

static bool report(const char *check, bool passed)
{
	hashsoc_print("  %s %s", check, passed ? "ok" : "FAILED");
	return passed;
}

int hashsoc_run_selftest(int argc, char **argv)
{
	unsigned passed = 0, failed = 0;

	if (argc != 1)
		return hashsoc_fail_usage(argv[0]);
	for (const struct hashsoc_algorithm *const *each = hashsoc_algorithms; *each; each++) {
		bool good = true;

		hashsoc_print("%-12s", (*each)->name);
		for (enum hashsoc_engine engine = HASHSOC_HW; engine <= HASHSOC_SW; engine++) {
			if (hashsoc_has(*each, engine))
				good &= report(engine == HASHSOC_HW ? "hw" : "sw", knows_answer(*each, engine));
		}
		good &= report("blocks", agrees_on_blocks(*each));
		hashsoc_print("\n");
		passed += good;
		failed += !good;
	}
	if (failed && hashsoc_engine_matches())
		hashsoc_fail(-EIO, "a hash gave a wrong answer");
	else if (failed)
		hashsoc_explain(-ENODEV);
	hashsoc_print("selftest: %u passed, %u failed\n", passed, failed);
	return failed ? -EIO : 0;
}
