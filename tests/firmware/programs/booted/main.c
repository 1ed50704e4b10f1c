/* Tells how the boot loader has left the machine, before the runtime changes it. Then it resets the SoC once. */
#include <hashsoc/boot.h>
#include <hashsoc/cycles.h>
#include <stdio.h>

#define CSR(name) ({ uint32_t value; __asm__ volatile("csrr %0, " name : "=r"(value)); value; })
#define FINISHED_RAM (HASHSOC_MAIN_RAM_ORIGIN + 0x8ff0) /* the end of what the loader keeps, which it does not fill */

static volatile uint32_t boots __attribute__((section(".noinit"))), left_on __attribute__((section(".noinit")));
static volatile char data[] = "as signed";

void __real_hashsoc_prepare_memory(void);

void __wrap_hashsoc_prepare_memory(void)
{
	left_on = (CSR("mstatus") & 8) | CSR("mie") | CSR("mip") | CSR("0xbc0") | HASHSOC_CSR_SUPERVISOR_STACK_LIMIT |
		  HASHSOC_CSR_HASH_STATUS | HASHSOC_CSR_HASH_RESULT | HASHSOC_CSR_HASH_EV_PENDING | HASHSOC_CSR_HASH_EV_ENABLE;
	__asm__ volatile("mv t0, sp\n mv sp, %0\n sw zero, 0(sp)\n mv sp, t0" : : "r"(FINISHED_RAM) : "t0", "memory");
	__real_hashsoc_prepare_memory();
}

int main(void)
{
	const struct hashsoc_boot_record *const boot = hashsoc_boot_record();

	printf("%s, %lx on, %d.%d.%d+%lu, ", (const char *)data, left_on, boot->version.major, boot->version.minor,
	       boot->version.revision, boot->version.build);
	for (size_t i = 0; i < sizeof(boot->digest); i++)
		printf("%02x", boot->digest[i]);
	printf("\n");
	if (boots++)
		return 3;
	data[0] = '?';
	*(volatile uint32_t *)(uintptr_t)boot->digest = 0;
	while (!HASHSOC_CSR_UART_TXEMPTY) {
	}
	for (;;)
		HASHSOC_CSR_CTRL_RESET = 1;
}
