/* `hash flash`, which changes the chip's lasting settings. */
#include "commands.h"

#ifdef HASHSOC_CSR_FLASH_CONTROL

#include <hashsoc/memory.h>
#include <string.h>

int hashsoc_run_flash(int argc, char **argv)
{
	const bool quad = argc == 2 && !strcmp(argv[1], "quad");

	if (!quad && (argc != 2 || strcmp(argv[1], "unprotect")))
		return hashsoc_fail_usage(argv[0]);

	const int error = quad ? hashsoc_flash_enable_quad() : hashsoc_flash_unprotect();

	if (error == -ENODEV || error == -ENOTSUP)
		return hashsoc_fail(error, "no such setting is known for this board's flash");
	if (error)
		return hashsoc_fail(error, "the flash has locked its settings");
	hashsoc_print(quad ? "quad mode is on from the next reset\n" : "the flash can be written\n");
	return 0;
}

#endif
