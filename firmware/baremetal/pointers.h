/* For assembly: sets the registers that C takes for granted. */
	.macro	set_pointers stack
	.option	push
	.option	norelax
	la	gp, __global_pointer$
	.option	pop
	la	tp, __tls_base
	/* By way of t0, since the supervisor would take the first half of an address for the stack pointer. */
	la	t0, \stack
	mv	sp, t0
	.endm
