/* What the three parts of the shell backend share. */
#ifndef HASHSOC_BACKEND_H
#define HASHSOC_BACKEND_H

#include <zephyr/shell/shell.h>

/* The shell on the UART. */
extern const struct shell *const hashsoc_shell;

#define HASHSOC_SHELL_NOTHING (-1)

/* Acts on a byte of input, or on -EOVERFLOW. Returns the byte that Zephyr's line editor is to get, or the above. */
int hashsoc_shell_edit(int byte);

/* Called when the editor has dealt with that byte. */
void hashsoc_shell_edited(void);

/* Whether a place is past `hash`, its command and the algorithm. There a tab or `-h` is text like any other. */
bool hashsoc_shell_in_text(const char *line, const char *place);

/* Decides what the line end that follows will run. If the line is not whole, that is `refusal`. */
void hashsoc_shell_enter(int (*refusal)(void));

#endif
