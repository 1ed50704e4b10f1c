/* `hash list`, `hash info` and the banner. */
#include "commands.h"
#include "load.h"

#include <hashsoc/cpu.h>
#include <hashsoc/driver.h>
#include <hashsoc/ranges.h>

void hashsoc_print_banner(void)
{
#ifdef HASHSOC_TAKES_PROGRAMS
	hashsoc_notice_reset();
#endif
	hashsoc_print("\nhashsoc on %s: %s, %u MHz, cores %s. Type 'help'.\n", HASHSOC_TARGET, hashsoc_os_name,
		      (HASHSOC_CLOCK_HZ + 500000) / 1000000, HASHSOC_CORES);
	if (!hashsoc_engine_matches())
		hashsoc_fail(-ENODEV, "this firmware was built for other gateware (%s, identity %08x; found %08x)",
			     HASHSOC_CORES, HASHSOC_IDENTITY, (unsigned)HASHSOC_CSR_HASH_IDENTITY);
}

int hashsoc_run_list(int argc, char **argv)
{
	if (argc != 1)
		return hashsoc_fail_usage(argv[0]);
	hashsoc_print("algorithm    core                 block digest engines\n");
	for (const struct hashsoc_algorithm *const *each = hashsoc_algorithms; *each; each++) {
		const struct hashsoc_algorithm *algorithm = *each;
		const bool hw = hashsoc_has(algorithm, HASHSOC_HW), sw = hashsoc_has(algorithm, HASHSOC_SW);

		hashsoc_print("%-12s %-20s %5u %6u %s\n", algorithm->name, hw ? algorithm->core : "-",
			      algorithm->block_bytes, algorithm->digest_bytes, hw && sw ? "hw,sw" : hw ? "hw" : "sw");
	}
	return 0;
}

static void print_region(unsigned origin, unsigned size)
{
	if ((size = (unsigned)hashsoc_found_size(origin, size)))
		hashsoc_print(" 0x%08x-0x%08x", origin, origin + size - 1);
}

int hashsoc_run_info(int argc, char **argv)
{
	if (argc != 1)
		return hashsoc_fail_usage(argv[0]);
	hashsoc_print("target: %s\nos: %s\nclock_hz: %u\nmax_baud: %u\ncores: %s\nram: %u\ngateware: %s\nmemory:",
		      HASHSOC_TARGET, hashsoc_os_name, HASHSOC_CLOCK_HZ, HASHSOC_MAX_BAUD, HASHSOC_CORES, HASHSOC_MAIN_RAM_SIZE,
		      hashsoc_engine_matches() ? "matches" : "differs");
#define PRINT_REGION(origin, size, writable) print_region((unsigned)(origin), (unsigned)(size));
	HASHSOC_REGIONS(PRINT_REGION)
	hashsoc_print("\ncycles: %llu\n", (unsigned long long)hashsoc_cycles_64());
#ifdef HASHSOC_CSR_FLASH_CONTROL
	hashsoc_print("flash: %u\nflash_lines: %u\n", (unsigned)hashsoc_flash_size, hashsoc_flash_lines);
#endif
#ifdef HASHSOC_CSR_DRAM_SETUP
	hashsoc_print("dram: %u\n", (unsigned)hashsoc_dram_size);
#endif
	return 0;
}
