/* A program that is linked for the DRAM has the kernel's own stacks at the end of block RAM, where stores are quick. */
#if DT_HAS_CHOSEN(hashsoc_stacks)

#ifndef CONFIG_SYSTEM_WORKQUEUE_STACK_SIZE
#define CONFIG_SYSTEM_WORKQUEUE_STACK_SIZE 0
#endif

#define STACKS_RAM DT_CHOSEN(hashsoc_stacks)
#define STACKS_BYTES \
	(CONFIG_MAIN_STACK_SIZE + CONFIG_ISR_STACK_SIZE + CONFIG_IDLE_STACK_SIZE + CONFIG_SYSTEM_WORKQUEUE_STACK_SIZE + 256)

#if STACKS_BYTES <= DT_REG_SIZE(STACKS_RAM) / 2
__before_stacks = .;
stacks ((DT_REG_ADDR(STACKS_RAM) + DT_REG_SIZE(STACKS_RAM) - STACKS_BYTES) & ~15) (NOLOAD) :
{
	__stacks_start = .;
	*libkernel.a:init.c.obj(".noinit.*")
	*libkernel.a:system_work_q.c.obj(".noinit.*")
}
. = __before_stacks;
#endif

#endif
