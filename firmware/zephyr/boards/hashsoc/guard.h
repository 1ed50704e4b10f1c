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

#endif
