#include <errno.h>
#include <hashsoc/interrupts.h>

/* VexRiscv has a mask and pending flags for the devices, and they share the machine's external interrupt. */
#define DEVICE_MASK 0xbc0
#define DEVICE_PENDING 0xfc0
#define EXTERNAL_INTERRUPT 0x800 /* in mie */

static void (*volatile handlers[32])(void);

/* A debugger's breakpoint in a handler is a trap too, and overwrites what `mret` needs. */
static __attribute__((interrupt)) void dispatch_interrupts(void)
{
	uint32_t place, status, pending;

	__asm__ volatile("csrr %0, mepc\n csrr %1, mstatus" : "=r"(place), "=r"(status));
	__asm__ volatile("csrr %0, %1" : "=r"(pending) : "i"(DEVICE_PENDING));
	for (unsigned irq = 0; pending; irq++, pending >>= 1) {
		if (pending & 1 && handlers[irq])
			handlers[irq]();
	}
	__asm__ volatile("csrw mepc, %0\n csrw mstatus, %1" : : "r"(place), "r"(status));
}

/* All but a device's interrupt go on to the usual report. An overflow that is brought here by force has a stale cause. */
static __attribute__((naked, aligned(4))) void sort_trap(void)
{
	__asm__ volatile("sw t0, -4(sp)\n"
			 "csrr t0, mip\n andi t0, t0, 8\n bnez t0, 1f\n"
			 "csrr t0, mcause\n bgez t0, 1f\n"
			 "andi t0, t0, 31\n addi t0, t0, -11\n bnez t0, 1f\n"
			 "lw t0, -4(sp)\n j %0\n"
			 "1: lw t0, -4(sp)\n j hashsoc_trap"
			 :
			 : "i"(dispatch_interrupts));
}

int hashsoc_on_interrupt(unsigned irq, void (*handler)(void))
{
	if (irq >= 32)
		return -EINVAL;
	__asm__ volatile("csrc %0, %1" : : "i"(DEVICE_MASK), "r"(1u << irq) : "memory");
	handlers[irq] = handler;
	__asm__ volatile("csrw mtvec, %0\n csrs mie, %1" : : "r"(sort_trap), "r"(EXTERNAL_INTERRUPT));
	__asm__ volatile("csrs %0, %1" : : "i"(DEVICE_MASK), "r"((uint32_t)!!handler << irq) : "memory");
	return 0;
}
