/* From reset to C, and from a trap to its report. */

#define ALARMS 0x88 /* in mie: the two interrupts that the SoC's supervisor raises */
#define INTERRUPTS_ON 8 /* in mstatus */

	.macro	set_pointers
	.option	push
	.option	norelax
	la	gp, __global_pointer$
	.option	pop
	la	tp, __tls_base
	/* By way of t0, since the supervisor would take the first half of an address for the stack pointer. */
	la	t0, __stack_top
	mv	sp, t0
	.endm

	.section .entry, "ax"
	.global	_start
_start:
	set_pointers
	la	t0, trap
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

	.balign	4
trap:
	mv	s0, sp
	set_pointers
	csrr	s1, mip
	call	hashsoc_unlock_memory
	csrr	a0, mcause
	csrr	a1, mepc
	csrr	a2, mtval
	mv	a3, s0
	mv	a4, s1
	tail	hashsoc_report_trap
