/*
 * Gives the SoC's supervisor the limit of whichever stack is in use. It compares each new value of the stack pointer, so
 * a limit is set just before the kernel moves to its stack.
 */
#include "guard.h"

#include <zephyr/offsets.h>

	/* The limit goes from t2 to the supervisor. It is read back, so that it is there before the stack changes. */
	.macro	set_limit
	li	t1, STACK_LIMIT
	sw	t2, 0(t1)
	lw	zero, 0(t1)
	.endm

	.section .exception.other.guard, "ax"
	.global	__soc_is_irq, __soc_handle_all_irqs, __wrap_z_riscv_switch

/* Every trap starts here. Only an interrupt comes back with a limit: the others are fatal, or irq_offload()'s. */
__soc_is_irq:
#ifdef TELLS_CALLERS
	sw	sp, hashsoc_last_trap, t1
#endif
	li	t2, 0
	csrr	a0, mcause
	srli	a0, a0, 31
	beqz	a0, guard
	la	t2, z_interrupt_stacks
guard:
	csrr	t1, mip /* a new limit would clear an alarm */
	andi	t1, t1, ALARMS
	bnez	t1, alarm
	set_limit
	ret

/* The supervisor's alarms never come this far, so the interrupt is the controller's. */
__soc_handle_all_irqs:
	addi	sp, sp, -16
	sw	ra, 0(sp)
#ifdef CONFIG_TRACING_ISR
	call	sys_trace_isr_enter
#endif
	la	t0, _sw_isr_table + 8 * RISCV_IRQ_MEXT
	lw	a0, 0(t0)
	lw	t0, 4(t0)
	jalr	t0
#ifdef CONFIG_TRACING_ISR
	call	sys_trace_isr_exit
#endif
	lw	ra, 0(sp)
	addi	sp, sp, 16
	lw	t2, hashsoc_thread_limit
	j	guard

#ifdef CONFIG_MULTITHREADING
/* a0 is the next thread. */
__wrap_z_riscv_switch:
	lw	t2, ___thread_t_stack_info_OFFSET(a0) /* its first member is the start */
	sw	t2, hashsoc_thread_limit, t1
	csrw	mepc, zero /* it is not the place of an alarm that is found here */
	mv	t0, ra
	call	guard
	mv	ra, t0
	tail	__real_z_riscv_switch
#endif

/* The RAM has refused every store since an overflow, but the cache has kept them. */
alarm:
	mv	a0, t1
	li	t2, 0
	set_limit
	.word	0x500f /* invalidates the data cache */
	la	sp, z_interrupt_stacks + CONFIG_ISR_STACK_SIZE
	tail	hashsoc_report_alarm
