/* The boot loader. It prints nothing but a refusal, because a line would take as long as checking the signature. */
#include "load.h"

#include <hashsoc/driver.h>
#include <hashsoc/memory.h>
#include <hashsoc/start.h>
#include <runtime.h>

extern char __stacks_start[];

_Static_assert(sizeof(struct hashsoc_boot_record) <= 60, "entry.S keeps its place");

/* Idle and empty, with no interrupt waiting. */
static void rest_engine(void)
{
	HASHSOC_CSR_HASH_EV_ENABLE = 0;
	hashsoc_engine_abort();
	HASHSOC_CSR_HASH_EV_PENDING = 1;
}

void hashsoc_run_program(void)
{
	const struct boot_memories memories = {
		.slot = (const uint8_t *)HASHSOC_SPIFLASH_ORIGIN + hashsoc_flash_size / 2, /* clear of the bitstream */
		.slot_bytes = hashsoc_flash_size / 2,
		.ram = {HASHSOC_MAIN_RAM_ORIGIN, HASHSOC_MAIN_RAM_ORIGIN + HASHSOC_MAIN_RAM_SIZE},
#ifdef HASHSOC_DRAM_ORIGIN
		.dram = {HASHSOC_DRAM_ORIGIN, HASHSOC_DRAM_ORIGIN + hashsoc_dram_size},
#endif
		.free = {(uintptr_t)__heap_start, (uintptr_t)__stacks_start},
	};
	uintptr_t entry;

	hashsoc_limit_stack(memories.free.end);
	rest_engine(); /* a reset of the CPU alone may have come in the middle of a job */

	const char *const refusal = load_program(&boot_policy, &memories, &entry, HASHSOC_BOOT_RECORD);

	if (refusal)
		hashsoc_exit(refusal, 0);
	rest_engine();
	hashsoc_start_program(entry);
}
