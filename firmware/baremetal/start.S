/* From reset to C. */
#include "pointers.h"

#define ALARMS 0x88 /* in mie: the two interrupts that the SoC's supervisor raises */
#define INTERRUPTS_ON 8 /* in mstatus */

	.section .entry, "ax"
	.global	_start
_start:
	set_pointers __stack_top
	la	t0, hashsoc_trap
	csrw	mtvec, t0

	/* argv is {"", NULL}. */
	addi	sp, sp, -16
	addi	t0, sp, 4
	sw	t0, 0(sp)
	sw	zero, 4(sp)

	call	hashsoc_prepare_memory
	li	t0, ALARMS
	csrw	mie, t0
	csrsi	mstatus, INTERRUPTS_ON
	li	a0, 1
	mv	a1, sp
	tail	hashsoc_run_program
