/* What the library asks of a port, apart from the console. */
#include <hashsoc/shell.h>
#include <hashsoc_port.h>

const char hashsoc_os_name[] = "baremetal";

volatile bool hashsoc_port_claimed;

/* Interrupts are never on, and the driver always polls. */
void hashsoc_measure_begin(void)
{
}

void hashsoc_measure_end(void)
{
}
