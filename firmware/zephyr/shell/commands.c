/*
 * `hash` as a Zephyr shell command.
 *
 * A typed line is handed to the library whole, unless it is for another command, so that quoting and errors are those
 * of bare metal. The tree of subcommands serves tab completion and shell_execute_cmd().
 */
#include "backend.h"

#include <hashsoc/hashsoc.h>
#include <hashsoc/shell.h>
#include <shell_help.h>
#include <shell_utils.h>

BUILD_ASSERT(IS_ENABLED(CONFIG_SHELL_CMDS_SELECT) || sizeof(CONFIG_SHELL_CMD_ROOT) > 1, "no command can be selected");

static void get_algorithm(size_t index, struct shell_static_entry *entry)
{
	const struct hashsoc_algorithm *algorithm = hashsoc_algorithms[index];

	*entry = (struct shell_static_entry){.syntax = algorithm ? algorithm->name : NULL};
}

SHELL_DYNAMIC_CMD_CREATE(algorithms, get_algorithm);

static void get_command(size_t index, struct shell_static_entry *entry)
{
	const struct hashsoc_command *command = &hashsoc_commands[index];

	*entry = (struct shell_static_entry){command->name, command->help, command->takes_algorithm ? &algorithms : NULL};
}

SHELL_DYNAMIC_CMD_CREATE(commands, get_command);

static int run_words(const struct shell *shell, size_t argc, char **argv)
{
	if (shell == hashsoc_shell)
		return hashsoc_command_run(argc, argv);
	shell_error(shell, "error: the hash commands work only on the UART");
	return -ENOTSUP;
}

SHELL_CMD_REGISTER(hash, &commands, "Hash, and measure hardware against software", run_words);

static const struct shell_static_entry *selected;
static int (*refuse)(void);

static int run_line(const struct shell *shell, size_t argc, char **argv)
{
	char *const line = shell->ctx->cmd_buff;
	const struct shell_static_entry *more_help = strcmp(line, "help") == 0 ? root_cmd_find(line) : NULL;

	shell->ctx->selected_cmd = selected;

	const int error = refuse ? refuse() : hashsoc_run_line(line);

	return more_help ? more_help->handler(shell, 1, argv) : error;
}

/* While this is the selected command, the shell splits nothing. */
static const struct shell_static_entry whole_line = SHELL_CMD_ARG(line, NULL, NULL, run_line, 1, SHELL_OPT_ARG_RAW);

static bool is_for_zephyr(char *line)
{
	char *const first = line + strspn(line, " "), *const end = first + strcspn(first, " "), after = *end;
	const char *const last = after ? strrchr(line, ' ') + 1 : first;

	*end = '\0';

	const struct shell_static_entry *command = strcmp(first, "help") == 0 ? NULL : root_cmd_find(first);

	*end = after;
	if (command && command->handler == run_words)
		return z_shell_help_request(last) && !hashsoc_shell_in_text(line, last);
	return command;
}

void hashsoc_shell_enter(int (*refusal)(void))
{
	struct shell_ctx *const ctx = hashsoc_shell->ctx;

	refuse = refusal;
	selected = ctx->selected_cmd;
	if (refuse || !(selected || is_for_zephyr(ctx->cmd_buff)))
		ctx->selected_cmd = &whole_line;
}
