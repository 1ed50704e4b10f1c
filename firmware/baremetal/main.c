/* The shell, with no OS. */
#include "editor.h"
#include "runtime.h"

#include <hashsoc/shell.h>

void hashsoc_after_stop(void)
{
	_start();
}

void hashsoc_run_program(void)
{
	hashsoc_print_banner();
	for (;;)
		hashsoc_run_line(read_line());
}
