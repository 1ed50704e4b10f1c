/* The SoC's supervisor, as the guard of every stack. */
#ifndef HASHSOC_GUARD_H
#define HASHSOC_GUARD_H

#include <zephyr/arch/riscv/irq.h>
#include <zephyr/devicetree.h>

#define STACK_LIMIT DT_REG_ADDR_BY_NAME(DT_NODELABEL(supervisor), stack_limit)

/* In `mie` and `mip`. */
#define STACK_ALARM (1 << 3)
#define BUS_ALARM (1 << 7)
#define ALARMS (STACK_ALARM | BUS_ALARM)

/* The reason of the fatal error that the bus's alarm is. */
#define ERR_NO_MEMORY K_ERR_ARCH_START

/* hashsoc's own shell has no room to tell a crash's callers. */
#if defined(CONFIG_BOARD_HASHSOC_GUARD) && !defined(HASHSOC_OWN_SHELL)
#define TELLS_CALLERS
#endif

#ifndef TELLS_CALLERS
#define hashsoc_last_crash() NULL
#elif !defined(_ASMLANGUAGE)
/* The registers and the stack at the latest trap. */
const struct hashsoc_crash *hashsoc_last_crash(void);
#endif

#endif
