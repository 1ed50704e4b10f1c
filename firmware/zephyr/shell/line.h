int hashsoc_run_line(char *line);
int hashsoc_refuse_line(int error);
