/* Tells when it has started. The boot record shows that the loader has checked it. */
#include <hashsoc/boot.h>
#include <hashsoc/cycles.h>
#include <stdio.h>

int main(void)
{
	const uint32_t cycles = hashsoc_cycles();

	if (hashsoc_boot_record())
		printf("figure: %lu\n", cycles);
	return 0;
}
