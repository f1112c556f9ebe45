#include "error.h"

#include "version.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Room for a failed handler's text, and a path. */
enum { MESSAGE_BYTES = 5120 };

static _Thread_local char message[MESSAGE_BYTES];

static void record(const char *format, va_list arguments, bool with_errno)
{
    int cause = errno;
    char text[MESSAGE_BYTES];
    (void)vsnprintf(text, sizeof text, format, arguments);
    if (with_errno) {
        size_t used = strlen(text);
        errno = cause;
        (void)snprintf(text + used, sizeof text - used, ": %m");
    }
    memcpy(message, text, strlen(text) + 1);
    errno = cause;
}

void ph_describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(format, arguments, false);
    va_end(arguments);
}

void ph_describe_errno(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(format, arguments, true);
    va_end(arguments);
}

const char *pigeonhole_error_message(void)
{
    return message;
}

const char *pigeonhole_code_name(int64_t code)
{
#define NAME(name) [-PIGEONHOLE_##name] = #name
    static const char *const names[] = {
        NAME(OK),
        NAME(FULL),
        NAME(TIMED_OUT),
        NAME(INTERRUPTED),
        NAME(BAD_ARGUMENT),
        NAME(BAD_STATE),
        NAME(BUSY),
        NAME(NAME_TAKEN),
        NAME(NO_FREE_SLOT),
        NAME(OPTIONS_DIFFER),
        NAME(BAD_FILE),
        NAME(DAMAGED),
        NAME(EVICTED),
        NAME(FORKED),
        NAME(SYSTEM),
        NAME(HANDLER_FAILED),
        NAME(RESPONDER_DIED),
        NAME(NOT_FOUND),
    };
    const int64_t count = sizeof names / sizeof names[0];
    return code <= 0 && code > -count ? names[-code] : "UNKNOWN";
}

const char *pigeonhole_version(void)
{
    return VERSION;
}
