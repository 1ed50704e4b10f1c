/* From reset to main. A reset button does not reload RAM, so .data is copied from a pristine image each time. */

	.section .entry, "ax"
	.global _start
_start:
	.option push
	.option norelax
	la	gp, __global_pointer$
	.option pop
	la	sp, __stack_top
	la	t0, trap
	csrw	mtvec, t0

	la	a0, __data_start
	la	a1, __data_image
	la	a2, __data_end
	sub	a2, a2, a0
	call	memcpy
	la	a0, __bss_start
	li	a1, 0
	la	a2, __bss_end
	sub	a2, a2, a0
	call	memset

	call	main
1:	j	1b

	.balign	4
trap:
	la	sp, __stack_top
	csrr	a0, mcause
	csrr	a1, mepc
	call	report_trap
	j	_start
