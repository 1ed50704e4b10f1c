/* A line editor for a terminal that speaks UTF-8. */
#ifndef EDITOR_H
#define EDITOR_H

/* Prompts for a line, which the caller may change. It is empty if it was abandoned, or refused with an error. */
char *read_line(void);

#endif
