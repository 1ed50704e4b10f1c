/*
 * The debugger's part on the SoC, which only `--gdb` links: every trap stops the program, and the host then reads and
 * writes memory. host/program/monitor.py has the rest. It calls nothing, as any other function may hold a breakpoint.
 */
#include "../runtime.h"

#include <hashsoc/cpu.h>
#include <hashsoc/stop.h>

#define STACK_ALARM 0x08 /* in mip */
#define BUS_ALARM 0x80

enum { RA = 1, SP = 2, FP = 8, PC = 32, CAUSE, TRAP_VALUE, ALARMS, WORDS };
enum request { READ = 'r', WRITE = 'w', CONTINUE = 'c', FAIL = 'f' };

uint32_t hashsoc_registers[WORDS];
static _Alignas(16) uint8_t stack[512];
static uint32_t sum; /* of a request's words and its answer's, by which the host knows that both were sound */

static void put(uint8_t byte)
{
	while (HASHSOC_CSR_UART_TXFULL) {
	}
	HASHSOC_CSR_UART_RXTX = byte;
}

static void put_word(uint32_t word)
{
	for (int shift = 0; shift < 32; shift += 8)
		put((uint8_t)(word >> shift));
	sum += word;
}

static uint32_t get_word(void)
{
	uint32_t word = 0;

	for (int shift = 0; shift < 32; shift += 8) {
		while (HASHSOC_CSR_UART_RXEMPTY) {
		}
		word |= HASHSOC_CSR_UART_RXTX << shift;
	}
	sum += word;
	return word;
}

/* The program's unread input goes back to the host, which marks its end with a call. */
static void hand_input_back(void)
{
	for (;;) {
		const bool is_all = HASHSOC_CSR_UART_TETHER_CONTROL & HASHSOC_TETHER_CALLING;

		if (!HASHSOC_CSR_UART_RXEMPTY) {
			put(1);
			put((uint8_t)HASHSOC_CSR_UART_RXTX);
		} else if (is_all) {
			return put(0);
		}
	}
}

static enum request serve(void)
{
	sum = 0;

	const enum request request = get_word();
	volatile uint32_t *word = (volatile uint32_t *)get_word();

	for (uint32_t count = get_word(); count; count--, word++) {
		if (request == WRITE)
			*word = get_word();
		else
			put_word(*word);
	}
	if (request == CONTINUE || request == FAIL)
		HASHSOC_CSR_UART_TETHER_CONTROL = HASHSOC_TETHER_ON; /* which ends the call */
	put_word(sum);
	return request;
}

static void stopped(uint32_t pending)
{
	uint32_t *const saved = hashsoc_registers;
	enum request request;

	hashsoc_invalidate_data_cache(); /* of stores that an overflow has had refused */
	__asm__ volatile("csrr %0, mepc\n csrr %1, mcause\n csrr %2, mtval"
			 : "=r"(saved[PC]), "=r"(saved[CAUSE]), "=r"(saved[TRAP_VALUE]));
	saved[ALARMS] |= pending & (HASHSOC_CSR_UART_TETHER_CONTROL & HASHSOC_TETHER_CALLING ? 0 : BUS_ALARM);
	for (const char *byte = HASHSOC_REPORT_STOPPED; *byte; byte++)
		put((uint8_t)*byte);
	hand_input_back();
	while ((request = serve()) == READ || request == WRITE) {
	}
	hashsoc_invalidate_instruction_cache();
	if (request == FAIL)
		hashsoc_report_trap(saved[CAUSE], saved[TRAP_VALUE], saved[ALARMS], saved[PC], saved[RA], saved[SP], saved[FP]);
	saved[ALARMS] = 0;
	__asm__ volatile("csrw mepc, %0" : : "r"(saved[PC]));
}

#define EACH_BUT_T0 ".irp n, 1,2,3,4,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"

/* After an overflow the RAM takes no store until the limit is lifted. The guard is off while the monitor runs. */
__attribute__((naked, aligned(4))) void __wrap_hashsoc_trap(void)
{
	__asm__ volatile("csrw mscratch, t0\n"
			 "csrr t0, mip\n andi t0, t0, %[overflow]\n beqz t0, 1f\n"
			 "li t0, %[limit]\n sw zero, 0(t0)\n lw zero, 0(t0)\n"
			 "csrrw t1, mscratch, t1\n la t0, %[saved]\n sw t1, 20(t0)\n"
			 "li t1, %[overflow]\n sw t1, %[alarms](t0)\n"
			 "lw t1, 20(t0)\n csrrw t1, mscratch, t1\n"
			 "1: la t0, %[saved]\n" EACH_BUT_T0 "sw x\\n, 4 * \\n(t0)\n .endr\n"
			 "csrr t1, mscratch\n sw t1, 20(t0)\n"
			 "li s0, %[limit]\n lw s1, 0(s0)\n csrr a0, mip\n sw zero, 0(s0)\n lw zero, 0(s0)\n"
			 "la sp, %[stack]\n call %[stopped]\n"
			 "sw s1, 0(s0)\n la t0, %[saved]\n" EACH_BUT_T0 "lw x\\n, 4 * \\n(t0)\n .endr\n"
			 "lw t0, 20(t0)\n mret"
			 :
			 : [overflow] "i"(STACK_ALARM), [limit] "i"(&HASHSOC_CSR_SUPERVISOR_STACK_LIMIT),
			   [saved] "i"(hashsoc_registers), [alarms] "i"(4 * ALARMS), [stack] "i"(stack + sizeof(stack)),
			   [stopped] "i"(stopped));
}

/* The program waits for GDB before its constructors. */
__attribute__((naked)) void __wrap_hashsoc_run_program(void)
{
	__asm__ volatile("li t0, %0\n li t1, %1\n sw t1, 0(t0)\n"
			 ".global hashsoc_first_stop\n hashsoc_first_stop: ebreak\n tail __real_hashsoc_run_program"
			 :
			 : "i"(&HASHSOC_CSR_UART_TETHER_CONTROL), "i"(HASHSOC_TETHER_ON));
}

/* So it does at a failed assertion, or any other abort. */
__attribute__((naked)) void __wrap_hashsoc_stop(void)
{
	__asm__ volatile("ebreak\n tail __real_hashsoc_stop");
}
