/* Interrupt handlers for a bare-metal application. Under Zephyr, use its own IRQ_CONNECT(). */
#ifndef HASHSOC_INTERRUPTS_H
#define HASHSOC_INTERRUPTS_H

#include <hashsoc/soc.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Calls `handler` for as long as the device `irq`, such as HASHSOC_TIMER0_IRQ, asks for an interrupt. The handler must
 * end that request. It is an ordinary function, and runs on the program's stack with interrupts off. NULL removes it.
 *
 * Returns 0, or -EINVAL if `irq` is not from 0 to 31.
 */
int hashsoc_on_interrupt(unsigned irq, void (*handler)(void));

#ifdef __cplusplus
}
#endif

#endif
