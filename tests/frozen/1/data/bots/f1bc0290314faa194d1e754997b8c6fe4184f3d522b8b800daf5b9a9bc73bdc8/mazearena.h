/* The C ABI of a mazearena library bot: export these four functions. Generated from abi.rs. */

#ifndef MAZEARENA_H
#define MAZEARENA_H

#include <stddef.h>
#include <stdint.h>

/**
 * What `mazearena_abi_version` must return.
 */
#define MAZEARENA_ABI_VERSION 1

/**
 * The least size of the reply buffer that the referee provides.
 */
#define MAZEARENA_REPLY_CAPACITY 1048576

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Returns `MAZEARENA_ABI_VERSION`. It is checked before any other call.
 */
extern uint32_t mazearena_abi_version(void);

/**
 * Makes the state for one seat of one match, or returns NULL on failure.
 * One library may fill several seats at once, on several threads, so keep state here and not in globals.
 */
extern void *mazearena_bot_new(void);

/**
 * Answers one JSON message of the stdio protocol. `message` holds `length` bytes and a closing NUL.
 * Write the answer into `reply`, without a newline, and return its length: 0 for the end message, which needs none.
 * A negative value gives up the match. Both buffers are the caller's and last only for this call.
 */
extern ptrdiff_t mazearena_bot_message(void *bot, const char *message, size_t length, char *reply, size_t capacity);

/**
 * Frees what `mazearena_bot_new` made.
 */
extern void mazearena_bot_free(void *bot);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MAZEARENA_H */
