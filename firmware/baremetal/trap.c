/* What start.S prints when the CPU traps. */
#include <hashsoc/print.h>

void report_trap(unsigned cause, unsigned address)
{
	hashsoc_print("\nerror: CPU exception %u at 0x%08x; restarting\n", cause, address);
}
