/* Takes a program from `hashsoc run`, and starts it. Only hashsoc's own shell has this, and only with DRAM. */
#ifndef HASHSOC_LOAD_H
#define HASHSOC_LOAD_H

#include <hashsoc/soc.h>
#include <stdbool.h>
#include <stddef.h>

#if defined(HASHSOC_OWN_SHELL) && defined(HASHSOC_CSR_DRAM_SETUP) && defined(HASHSOC_CSR_UART_TETHER_CONTROL)
#define HASHSOC_TAKES_PROGRAMS

/* Copies the next piece of a program, unless that would lie outside the DRAM. */
bool hashsoc_load(uintptr_t address, const void *data, size_t size);

int hashsoc_run_start(int argc, char **argv);

/* At boot: tells the host that a reset has ended its program. A host that ordered the reset skips the report. */
void hashsoc_notice_reset(void);
#endif

#endif
