/* Syntax colours from bat, worked out in the background. Without bat there are none. */
#pragma once

#include "core/git/content.h"

typedef struct Syntax Syntax;

/* `ready` is called when colours have arrived. */
Syntax *syntax_new(void (*ready)(gpointer data), gpointer data);
void syntax_free(Syntax *syntax);

/* A Role for each byte of the content, valid until the main loop runs again; NULL until they are known.
 * `syntax` may be NULL. */
const guint8 *syntax_roles(Syntax *syntax, Content *content, const char *path);
