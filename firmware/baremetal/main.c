/* The shell, with no OS. */
#include "editor.h"

#include <hashsoc/shell.h>

int main(void)
{
	hashsoc_print_banner();
	for (;;)
		hashsoc_run_line(read_line());
}
