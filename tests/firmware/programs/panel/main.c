/* Shows a button on the LEDs, marks the flash, and waits for the watchdog. Where it finds the mark, it replaces it. */
#include <hashsoc/memory.h>
#include <hashsoc/soc.h>
#include <stdio.h>

#define MARK 0x800000
#define FEED_ENABLE_AND_RESET 0x10101

int main(void)
{
	const uint8_t mark = *(const volatile uint8_t *)(HASHSOC_SPIFLASH_ORIGIN + MARK);

	printf("%02x\n", mark);
	if (!(mark & 1))
		return hashsoc_flash_erase(MARK, 4096) || hashsoc_flash_write(MARK + 1, "\0kept", 5);
	while (!HASHSOC_CSR_BUTTONS_IN) {
	}
	HASHSOC_CSR_LEDS_OUT = HASHSOC_CSR_BUTTONS_IN;
	if (hashsoc_flash_write(MARK, &(uint8_t){0xfe}, 1))
		return 1;
	HASHSOC_CSR_WATCHDOG0_CYCLES = 100;
	HASHSOC_CSR_WATCHDOG0_CONTROL = FEED_ENABLE_AND_RESET;
	for (;;) {
	}
}
