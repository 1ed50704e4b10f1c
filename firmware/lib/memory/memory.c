#include "chips.h"

#include <string.h>

static void warn(const char *line, void (*write)(const void *text, size_t size))
{
	if (line) {
		write("warning: ", 9);
		write(line, strlen(line));
		write("\r\n", 2);
	}
}

void hashsoc_memory_init(void (*write)(const void *text, size_t size))
{
	warn(hashsoc_dram_init(), write);
	warn(hashsoc_flash_init(), write);
}
