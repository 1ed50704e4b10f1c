/* Stands for a boot loader where `hashsoc sim` has put a program at ENTRY. By now the DRAM is set up. */
#include "../runtime.h"

#include <hashsoc/start.h>

void hashsoc_run_program(void)
{
	hashsoc_start_program(ENTRY);
}
