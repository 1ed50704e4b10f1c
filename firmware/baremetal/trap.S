/* From a trap to its report. That has a stack of its own, since the program's may be full, and holds the callers. */
#include "pointers.h"

	.section .text.hashsoc_trap, "ax"
	.global	hashsoc_trap
	.balign	4
hashsoc_trap:
	mv	s1, sp
	mv	s2, ra
	csrr	s3, mip
	set_pointers report_stack_end
	call	hashsoc_unlock_memory
	csrr	a0, mcause
	csrr	a1, mtval
	mv	a2, s3
	csrr	a3, mepc
	mv	a4, s2
	mv	a5, s1
	mv	a6, s0
	tail	hashsoc_report_trap

	.section .noinit.report_stack, "aw", @nobits
	.balign	16
	.skip	512
report_stack_end:
