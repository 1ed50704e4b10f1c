/* The CPU's cache takes the store, so the load would show it. */
#include <hashsoc/soc.h>
#include <stdio.h>

int main(void)
{
	volatile uint8_t *const flash = (uint8_t *)HASHSOC_SPIFLASH_ORIGIN;

	*flash = *flash + 'a';
	putchar(*flash);
	return 0;
}
