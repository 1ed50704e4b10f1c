#include "load.h"

#include "commands.h"

#ifdef HASHSOC_TAKES_PROGRAMS

#include <hashsoc/ranges.h>
#include <hashsoc/spare_ram.h>
#include <hashsoc/start.h>
#include <hashsoc/stop.h>
#include <string.h>

/* What has arrived with no gap. A reset forgets it, so no program starts twice. */
static uintptr_t loaded_start, loaded_end;

/* A reset of the whole SoC turns the tether off, so only the RAM can tell that a program was running. */
#define RUNNING 0x52554e53u
static volatile uint32_t program __attribute__((section(".noinit")));

bool hashsoc_load(uintptr_t address, const void *data, size_t size)
{
	if (!hashsoc_inside(address, size, HASHSOC_DRAM_ORIGIN, HASHSOC_DRAM_SIZE))
		return false;
	if (address < loaded_start || address > loaded_end)
		loaded_start = address;
	loaded_end = address + size;
	memcpy((void *)address, data, size);
	return true;
}

int hashsoc_run_start(int argc, char **argv)
{
	uint32_t address, size;

	if (argc == 1) {
		hashsoc_print("free RAM from %x\n", (unsigned)hashsoc_spare_ram(&(size_t){0}));
		return 0;
	}
	if (argc != 3)
		return hashsoc_fail_usage(argv[0]);
	if (hashsoc_parse_number("ADDR", argv[1], 0, UINT32_MAX, &address) ||
	    hashsoc_parse_number("LEN", argv[2], 1, INT32_MAX, &size))
		return -EINVAL;
	if (address < loaded_start || address >= loaded_end || loaded_end - address != size)
		return hashsoc_fail(-EINVAL, "no such program has arrived");
	hashsoc_measure_begin(); /* nothing of the shell runs again */
	program = RUNNING;
	HASHSOC_CSR_UART_TETHER_CONTROL = HASHSOC_TETHER_ON;
	hashsoc_console_write(HASHSOC_REPORT_BEGUN, sizeof(HASHSOC_REPORT_BEGUN) - 1);
	hashsoc_start_program(address);
}

void hashsoc_notice_reset(void)
{
	static const char report[] = HASHSOC_REPORT_ENDED "the program has reset the SoC";

	if (program == RUNNING)
		hashsoc_console_write(report, sizeof(report));
	program = 0;
}

#endif
