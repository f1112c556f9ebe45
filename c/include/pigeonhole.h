/*
 * Pigeonhole: mailboxes, calls and topics in shared memory, for C and C++ on Linux.
 *
 * Results. A negative result is a pigeonhole_code, and pigeonhole_error_message() then gives the cause and the remedy.
 *
 * Threads. A mailbox, a service or a topic may be shared by threads. An *end* (a sender, receiver, caller, responder,
 * publisher or subscriber) belongs to one thread at a time. Only its wakeup may be called from another.
 *
 * Waits. A timeout is in nanoseconds. A wait that is asleep when a signal handler runs returns PIGEONHOLE_INTERRUPTED,
 * and may be repeated.
 *
 * Closing. Every close accepts NULL and frees the handle. Handles may be closed in any order. Do not close an end from
 * its own handler.
 *
 * Fork. A child holds none of its parent's locks. Its inherited handles return PIGEONHOLE_FORKED, and it may close them
 * and open its own.
 */
#ifndef PIGEONHOLE_H
#define PIGEONHOLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Marks what the shared library exports. Define it as empty to compile the sources into a library of your own. */
#ifndef PIGEONHOLE_API
#define PIGEONHOLE_API __attribute__((visibility("default")))
#endif

/** The largest tag. */
#define PIGEONHOLE_MAX_TAG 16777215
/** A millisecond, as a timeout. */
#define PIGEONHOLE_MILLISECOND INT64_C(1000000)
/** A second, as a timeout. */
#define PIGEONHOLE_SECOND INT64_C(1000000000)
/** A timeout that never ends. */
#define PIGEONHOLE_FOREVER INT64_MAX
/** As a `spin_ns` option: sleep without spinning first. */
#define PIGEONHOLE_NO_SPIN INT64_C(-1)

/* ---- Errors ------------------------------------------------------------------------------------------------------ */

/** Why a function failed. Later releases may add codes. */
typedef enum pigeonhole_code {
    PIGEONHOLE_OK = 0,
    PIGEONHOLE_FULL = -1,            /**< A `try` found no room. It sets no error message. */
    PIGEONHOLE_TIMED_OUT = -2,       /**< The time was over first. */
    PIGEONHOLE_INTERRUPTED = -3,     /**< A signal handler ran during a wait. */
    PIGEONHOLE_BAD_ARGUMENT = -4,    /**< As Java's IllegalArgumentException. */
    PIGEONHOLE_BAD_STATE = -5,       /**< As Java's IllegalStateException: a second open claim, for example. */
    PIGEONHOLE_BUSY = -6,            /**< A live peer has the role, or has open what you would delete. */
    PIGEONHOLE_NAME_TAKEN = -7,      /**< A live sender or subscriber has the name. */
    PIGEONHOLE_NO_FREE_SLOT = -8,    /**< No slot, cell or seat can take another peer. */
    PIGEONHOLE_OPTIONS_DIFFER = -9,  /**< The directory exists with other options than you stated. */
    PIGEONHOLE_BAD_FILE = -10,       /**< The file is foreign, truncated, of another kind or of a newer format. */
    PIGEONHOLE_DAMAGED = -11,        /**< A word in shared memory is impossible. */
    PIGEONHOLE_EVICTED = -12,        /**< The directory was deleted or replaced, or another process took this end. */
    PIGEONHOLE_FORKED = -13,         /**< The handle belongs to the parent of this process. */
    PIGEONHOLE_SYSTEM = -14,         /**< A system call failed, and `errno` says why. */
    PIGEONHOLE_HANDLER_FAILED = -15, /**< Your handler failed, or the responder's did. */
    PIGEONHOLE_RESPONDER_DIED = -16, /**< The responder died or closed during the call. */
    PIGEONHOLE_NOT_FOUND = -17       /**< There is no such directory, and the options say `must_exist`. */
} pigeonhole_code;

/** Describes this thread's last failure. The text is valid until its next failure. */
PIGEONHOLE_API const char *pigeonhole_error_message(void);

/** Returns the name of a code, such as "TIMED_OUT", or "UNKNOWN". */
PIGEONHOLE_API const char *pigeonhole_code_name(int64_t code);

/** Returns the library's version, such as "1.1.0". */
PIGEONHOLE_API const char *pigeonhole_version(void);

/* ---- Messages and claims ----------------------------------------------------------------------------------------- */

/** The memory behind an end's messages and claims. Only a binding for another language needs it. */
typedef struct pigeonhole_memory pigeonhole_memory;

/** A message, valid until its handler returns. A reply is valid until the caller's next call. */
typedef struct pigeonhole_message {
    const void *data;          /**< The payload, aligned to 64 bytes. */
    size_t size;               /**< Its length in bytes. */
    int64_t position;          /**< Its position in the slot, its number in the topic, or a count of calls. */
    uint32_t tag;              /**< The tag that it was sent with. */
    uint32_t slot;             /**< The sender's slot or the caller's cell; 0 in a topic. */
    const char *sender_name;   /**< The name of a mailbox's sender, or "". Never NULL. */
    pigeonhole_memory *memory; /**< What `data` points into. */
    bool may_be_repeat;        /**< Whether a handler may have seen it before. */
} pigeonhole_message;

/** Room to write a message in place. End it with pigeonhole_commit() or pigeonhole_abort() before its end closes. */
typedef struct pigeonhole_claim {
    void *data;      /**< Where to write, aligned to 64 bytes and not cleared. NULL once the claim has ended. */
    size_t capacity; /**< How many bytes you may write. */
    pigeonhole_memory *memory; /**< What `data` points into. */
    uint64_t serial;           /**< Private. */
} pigeonhole_claim;

/** What a pigeonhole_handler returns. */
enum {
    PIGEONHOLE_HANDLED = 0, /**< The message is done with. */
    PIGEONHOLE_DEFER = 1    /**< Not now: the message comes again, and other senders' messages go on. */
};

/**
 * Handles one message of a mailbox or a topic. It returns PIGEONHOLE_HANDLED or PIGEONHOLE_DEFER. Any other result is a
 * failure: the poll returns PIGEONHOLE_HANDLER_FAILED, and the next poll gets the same message unless you skip it.
 * A handler must return, and may neither throw nor longjmp.
 */
typedef int (*pigeonhole_handler)(void *context, const pigeonhole_message *message);

/**
 * Sends the first `size` bytes of a claim, and ends it. A size above the capacity leaves it open.
 * Returns the position for a sender, the number for a publisher, and 0 for a request or a reply.
 */
PIGEONHOLE_API int64_t pigeonhole_commit(pigeonhole_claim *claim, size_t size);

/** Ends a claim and sends nothing. It does nothing to a claim that has ended. */
PIGEONHOLE_API void pigeonhole_abort(pigeonhole_claim *claim);

/**
 * Keeps every address that an end has handed out from being unmapped or freed, even after all handles are closed.
 * What those addresses hold after their message or claim has ended is unspecified. It keeps no lock. Any thread.
 */
PIGEONHOLE_API void pigeonhole_memory_retain(pigeonhole_memory *memory);

/** Undoes one pigeonhole_memory_retain(). Any thread. */
PIGEONHOLE_API void pigeonhole_memory_release(pigeonhole_memory *memory);

/**
 * Writes the directory that a plain name stands for: `$PIGEONHOLE_DIR/name`, or `/dev/shm/pigeonhole-<uid>/name`.
 * Every `where` below is a path if it has a slash, and otherwise such a name.
 */
PIGEONHOLE_API int pigeonhole_path_of(const char *name, char *path, size_t capacity);

/* ---- Mailboxes: many senders to one receiver --------------------------------------------------------------------- */

typedef struct pigeonhole_mailbox pigeonhole_mailbox;
typedef struct pigeonhole_sender pigeonhole_sender;
typedef struct pigeonhole_receiver pigeonhole_receiver;

/** A field left at 0 takes its default, or whatever an existing mailbox has. A stated one must match. */
typedef struct pigeonhole_mailbox_options {
    uint32_t senders;    /**< The number of slots, up to 1,024. The default is 32. */
    uint32_t slot_bytes; /**< A power of two from 4 KiB to 1 GiB. The default is 1 MiB. A message may fill a quarter. */
    const char *unix_group; /**< The name or number of a group to share with. The default is private to the user. */
    bool must_exist;        /**< Whether to create nothing, so that a mistyped name is an error. */
    uint64_t reserved[4];   /**< Leave at 0. */
} pigeonhole_mailbox_options;

/** A field left at 0 takes its default. */
typedef struct pigeonhole_receiver_options {
    int64_t standby_ns;   /**< How long to wait for a live receiver to close or die. The default is not to wait. */
    int64_t spin_ns;      /**< How long a receive spins before it sleeps. The default is 50 microseconds. */
    bool manual_commit;   /**< Whether messages count as handled only at pigeonhole_receiver_commit(). */
    uint64_t reserved[4]; /**< Leave at 0. */
} pigeonhole_receiver_options;

/** Opens a mailbox, and creates it if it is missing. `options` may be NULL. */
PIGEONHOLE_API int pigeonhole_mailbox_open(const char *where, const pigeonhole_mailbox_options *options,
                                           pigeonhole_mailbox **mailbox);
/** Closes the handle. Its ends stay open, and the files and unread messages stay. */
PIGEONHOLE_API void pigeonhole_mailbox_close(pigeonhole_mailbox *mailbox);
/** Deletes a mailbox that nobody has open. Returns 1, or 0 if there was none. */
PIGEONHOLE_API int pigeonhole_mailbox_delete(const char *where);
/** Returns the absolute path of the directory. */
PIGEONHOLE_API const char *pigeonhole_mailbox_path(const pigeonhole_mailbox *mailbox);
/** Returns a random id, which changes when positions start again: after a delete or a reboot. */
PIGEONHOLE_API uint64_t pigeonhole_mailbox_id(const pigeonhole_mailbox *mailbox);
/** Returns the sizes that the mailbox has. `unix_group` is NULL. */
PIGEONHOLE_API pigeonhole_mailbox_options pigeonhole_mailbox_sizes(const pigeonhole_mailbox *mailbox);

/** Takes a slot. `name` may be NULL. A name, of up to 96 bytes of UTF-8, keeps the order across restarts. */
PIGEONHOLE_API int pigeonhole_sender_open(pigeonhole_mailbox *mailbox, const char *name, pigeonhole_sender **sender);
/** As pigeonhole_sender_open(), but waits up to `standby_ns` for a live sender of that name to close or die. */
PIGEONHOLE_API int pigeonhole_sender_stand_by(pigeonhole_mailbox *mailbox, const char *name, int64_t standby_ns,
                                              pigeonhole_sender **sender);
/** Aborts any open claim, and gives up the slot. What was sent stays. */
PIGEONHOLE_API void pigeonhole_sender_close(pigeonhole_sender *sender);
/** Returns the number of the sender's slot. */
PIGEONHOLE_API uint32_t pigeonhole_sender_slot(const pigeonhole_sender *sender);
/** Sends a copy of `data`, and never waits. Returns the message's position, or PIGEONHOLE_FULL. */
PIGEONHOLE_API int64_t pigeonhole_try_send(pigeonhole_sender *sender, uint32_t tag, const void *data, size_t size);
/** Sends a copy of `data`, and waits for room. Returns the message's position. */
PIGEONHOLE_API int64_t pigeonhole_send(pigeonhole_sender *sender, uint32_t tag, const void *data, size_t size,
                                       int64_t timeout_ns);
/** Claims room for up to `capacity` bytes, and never waits. Returns 0 or PIGEONHOLE_FULL. */
PIGEONHOLE_API int pigeonhole_sender_try_claim(pigeonhole_sender *sender, uint32_t tag, size_t capacity,
                                               pigeonhole_claim *claim);
/** Claims room for up to `capacity` bytes, and waits for it. */
PIGEONHOLE_API int pigeonhole_sender_claim(pigeonhole_sender *sender, uint32_t tag, size_t capacity, int64_t timeout_ns,
                                           pigeonhole_claim *claim);
/** Returns 1 if the message at a position has been handled, or else 0. */
PIGEONHOLE_API int pigeonhole_is_handled(pigeonhole_sender *sender, int64_t position);
/** Waits until the message at a position has been handled. */
PIGEONHOLE_API int pigeonhole_await_handled(pigeonhole_sender *sender, int64_t position, int64_t timeout_ns);
/** Returns 1 if a receiver is alive, or else 0. It makes system calls. */
PIGEONHOLE_API int pigeonhole_has_receiver(pigeonhole_sender *sender);

/** Becomes the mailbox's one receiver. `options` may be NULL. */
PIGEONHOLE_API int pigeonhole_receiver_open(pigeonhole_mailbox *mailbox, const pigeonhole_receiver_options *options,
                                            pigeonhole_receiver **receiver);
/** Gives up the role. The next receiver gets whatever was not handled. */
PIGEONHOLE_API void pigeonhole_receiver_close(pigeonhole_receiver *receiver);
/** Handles up to `limit` waiting messages, and never waits. Returns how many. */
PIGEONHOLE_API int pigeonhole_receiver_poll(pigeonhole_receiver *receiver, pigeonhole_handler handler, void *context,
                                            int limit);
/** Polls, and sleeps until there is a message. Returns how many it handled: 0 after the timeout or a wakeup. */
PIGEONHOLE_API int pigeonhole_receiver_receive(pigeonhole_receiver *receiver, pigeonhole_handler handler, void *context,
                                               int limit, int64_t timeout_ns);
/** With `manual_commit`, marks as handled every message whose handler has returned. */
PIGEONHOLE_API int pigeonhole_receiver_commit(pigeonhole_receiver *receiver);
/** Drops the message whose handler failed in the last poll. Returns 1, or 0 if there is none. */
PIGEONHOLE_API int pigeonhole_receiver_skip_failed(pigeonhole_receiver *receiver);
/** Ends the current receive, or else the next one that would wait. Any thread or signal handler may call it. */
PIGEONHOLE_API void pigeonhole_receiver_wakeup(pigeonhole_receiver *receiver);
/** Returns a descriptor to watch for reading in epoll or poll. It stays the same. Do not read or close it. */
PIGEONHOLE_API int pigeonhole_receiver_fd(pigeonhole_receiver *receiver);
/**
 * Asks senders to make the descriptor readable. Call it before every wait on the descriptor, and poll after the wait.
 * Returns the longest that you may wait, in milliseconds: 0 means poll now.
 */
PIGEONHOLE_API int pigeonhole_receiver_prepare_wait(pigeonhole_receiver *receiver);

/* ---- Calls: many callers to one responder, and back -------------------------------------------------------------- */

typedef struct pigeonhole_service pigeonhole_service;
typedef struct pigeonhole_caller pigeonhole_caller;
typedef struct pigeonhole_responder pigeonhole_responder;

/** A field left at 0 takes its default, or whatever an existing service has. A stated size must match. */
typedef struct pigeonhole_service_options {
    uint32_t callers;           /**< The number of cells, up to 1,024. The default is 32. */
    uint32_t max_message_bytes; /**< The largest request or reply, up to 64 MiB. The default is 64 KiB. */
    const char *unix_group;     /**< The name or number of a group to share with. The default is private to the user. */
    bool must_exist;            /**< Whether to create nothing, so that a mistyped name is an error. */
    int64_t spin_ns;      /**< How long this handle's ends spin before they sleep. The default is 50 microseconds. */
    uint64_t reserved[4]; /**< Leave at 0. */
} pigeonhole_service_options;

/**
 * Handles one call, and returns 0. It answers by pigeonhole_commit() or pigeonhole_fail() on `reply`, or keeps the
 * call. Otherwise the reply is empty. The answer replaces the request, so read the request first. Any result but 0
 * fails the call unless it has been answered, and makes the poll return PIGEONHOLE_HANDLER_FAILED.
 */
typedef int (*pigeonhole_call_handler)(void *context, const pigeonhole_message *request, pigeonhole_claim *reply);

/** Opens a service, and creates it if it is missing. `options` may be NULL. */
PIGEONHOLE_API int pigeonhole_service_open(const char *where, const pigeonhole_service_options *options,
                                           pigeonhole_service **service);
/** Closes the handle. Its ends stay open, and the files stay. */
PIGEONHOLE_API void pigeonhole_service_close(pigeonhole_service *service);
/** Deletes a service that nobody has open. Returns 1, or 0 if there was none. */
PIGEONHOLE_API int pigeonhole_service_delete(const char *where);
/** Returns the absolute path of the directory. */
PIGEONHOLE_API const char *pigeonhole_service_path(const pigeonhole_service *service);
/** Returns the sizes that the service has. The other fields are 0. */
PIGEONHOLE_API pigeonhole_service_options pigeonhole_service_sizes(const pigeonhole_service *service);

/** Takes a cell. A caller has one call outstanding at a time. */
PIGEONHOLE_API int pigeonhole_caller_open(pigeonhole_service *service, pigeonhole_caller **caller);
/** Gives up any call, and the cell. */
PIGEONHOLE_API void pigeonhole_caller_close(pigeonhole_caller *caller);
/** Does pigeonhole_start_call() and then pigeonhole_await_reply(). */
PIGEONHOLE_API int pigeonhole_call(pigeonhole_caller *caller, uint32_t tag, const void *data, size_t size,
                                   int64_t timeout_ns, pigeonhole_message *reply);
/** Starts a call with a copy of `data`, and never waits. */
PIGEONHOLE_API int pigeonhole_start_call(pigeonhole_caller *caller, uint32_t tag, const void *data, size_t size);
/** Claims room for a request of up to `capacity` bytes. Its commit starts the call. */
PIGEONHOLE_API int pigeonhole_caller_claim(pigeonhole_caller *caller, uint32_t tag, size_t capacity,
                                           pigeonhole_claim *claim);
/**
 * Looks for the reply for up to `wait_ns`, which may be 0. Returns 1 with the reply, or 0 while the call goes on.
 * The call also goes on after PIGEONHOLE_INTERRUPTED. Any other failure ends it.
 */
PIGEONHOLE_API int pigeonhole_try_reply(pigeonhole_caller *caller, int64_t wait_ns, pigeonhole_message *reply);
/**
 * Waits for the reply, and returns 0. When the time is over it gives the call up, so a timeout of 0 does that now.
 * The call goes on after PIGEONHOLE_INTERRUPTED. Any other failure ends it.
 */
PIGEONHOLE_API int pigeonhole_await_reply(pigeonhole_caller *caller, int64_t timeout_ns, pigeonhole_message *reply);
/** After a call has failed, says whether a handler may have run it. If not, none ever will. */
PIGEONHOLE_API bool pigeonhole_may_have_run(const pigeonhole_caller *caller);
/** Returns 1 if a responder is alive, or else 0. It makes system calls. */
PIGEONHOLE_API int pigeonhole_has_responder(pigeonhole_caller *caller);
/** As pigeonhole_receiver_fd(). */
PIGEONHOLE_API int pigeonhole_caller_fd(pigeonhole_caller *caller);
/** As pigeonhole_receiver_prepare_wait(). Call pigeonhole_try_reply() after the wait. */
PIGEONHOLE_API int pigeonhole_caller_prepare_wait(pigeonhole_caller *caller);

/** Becomes the service's one responder. It waits up to `standby_ns` for a live one to close or die. */
PIGEONHOLE_API int pigeonhole_responder_open(pigeonhole_service *service, int64_t standby_ns,
                                             pigeonhole_responder **responder);
/** Gives up the role. The calls that it keeps fail. */
PIGEONHOLE_API void pigeonhole_responder_close(pigeonhole_responder *responder);
/** Handles one waiting call from each caller, up to `limit` in all, and never waits. Returns how many. */
PIGEONHOLE_API int pigeonhole_responder_poll(pigeonhole_responder *responder, pigeonhole_call_handler handler,
                                             void *context, int limit);
/** Polls, and sleeps until there is a call. Returns how many it handled: 0 after the timeout or a wakeup. */
PIGEONHOLE_API int pigeonhole_responder_receive(pigeonhole_responder *responder, pigeonhole_call_handler handler,
                                                void *context, int limit, int64_t timeout_ns);
/** Ends the claim of a reply by failing its call. The caller's error message has the first 4,088 bytes of `text`. */
PIGEONHOLE_API int pigeonhole_fail(pigeonhole_claim *reply, const char *text);
/** In a handler, ends the claim of the reply and keeps the call for later. Returns a ticket, which is above 0. */
PIGEONHOLE_API int64_t pigeonhole_keep(pigeonhole_claim *reply);
/** Claims the reply of a kept call. Returns 1, or 0 if the call has ended. After an abort the call is still kept. */
PIGEONHOLE_API int pigeonhole_claim_reply(pigeonhole_responder *responder, int64_t ticket, pigeonhole_claim *reply);
/** As pigeonhole_receiver_wakeup(). */
PIGEONHOLE_API void pigeonhole_responder_wakeup(pigeonhole_responder *responder);
/** As pigeonhole_receiver_fd(). */
PIGEONHOLE_API int pigeonhole_responder_fd(pigeonhole_responder *responder);
/** As pigeonhole_receiver_prepare_wait(). */
PIGEONHOLE_API int pigeonhole_responder_prepare_wait(pigeonhole_responder *responder);

/* ---- Topics: one publisher to many subscribers ------------------------------------------------------------------- */

typedef struct pigeonhole_topic pigeonhole_topic;
typedef struct pigeonhole_publisher pigeonhole_publisher;
typedef struct pigeonhole_subscriber pigeonhole_subscriber;

/** A field left at 0 takes its default, or whatever an existing topic has. A stated one must match. */
typedef struct pigeonhole_topic_options {
    uint32_t subscribers; /**< The number of seats, up to 1,024. The default is 64. */
    uint32_t ring_bytes; /**< A power of two from 4 KiB to 1 GiB. The default is 1 MiB. A message may fill a quarter. */
    uint32_t latest_tags;   /**< Asks for a latest table. Every tag must then be below this. */
    uint32_t latest_bytes;  /**< With a latest table, the largest message. State both or neither. */
    const char *unix_group; /**< The name or number of a group to share with. The default is private to the user. */
    bool must_exist;        /**< Whether to create nothing, so that a mistyped name is an error. */
    uint64_t reserved[4];   /**< Leave at 0. */
} pigeonhole_topic_options;

/** What a slow subscriber gets. */
typedef enum pigeonhole_delivery {
    PIGEONHOLE_LOSSY = 0,    /**< It misses what was overwritten, and counts it. */
    PIGEONHOLE_LOSSLESS = 1, /**< It misses nothing, and the publisher waits for it. */
    PIGEONHOLE_LATEST = 2    /**< It gets the newest message of each tag. The topic needs a latest table. */
} pigeonhole_delivery;

/** Where a lossy or lossless subscriber starts. */
typedef enum pigeonhole_start {
    PIGEONHOLE_NEXT = 0,  /**< With the next message that is published. */
    PIGEONHOLE_OLDEST = 1 /**< With the oldest message that the ring holds. */
} pigeonhole_start;

/** A field left at 0 takes its default. */
typedef struct pigeonhole_subscriber_options {
    pigeonhole_delivery delivery; /**< The default is lossy. */
    pigeonhole_start start;       /**< The default is the next message. */
    const char *name;             /**< Up to 96 bytes of UTF-8. A named lossless subscriber's cursor outlives it. */
    int64_t standby_ns;           /**< How long to wait for the name to be free. The default is not to wait. */
    int64_t spin_ns;              /**< How long a receive spins before it sleeps. The default is 50 microseconds. */
    uint64_t reserved[4];         /**< Leave at 0. */
} pigeonhole_subscriber_options;

/** Opens a topic, and creates it if it is missing. `options` may be NULL. */
PIGEONHOLE_API int pigeonhole_topic_open(const char *where, const pigeonhole_topic_options *options,
                                         pigeonhole_topic **topic);
/** Closes the handle. Its ends stay open, and the files and messages stay. */
PIGEONHOLE_API void pigeonhole_topic_close(pigeonhole_topic *topic);
/** Deletes a topic that nobody has open. Returns 1, or 0 if there was none. */
PIGEONHOLE_API int pigeonhole_topic_delete(const char *where);
/** Returns the absolute path of the directory. */
PIGEONHOLE_API const char *pigeonhole_topic_path(const pigeonhole_topic *topic);
/** Returns a random id, which changes when the numbers start again: after a delete or a reboot. */
PIGEONHOLE_API uint64_t pigeonhole_topic_id(const pigeonhole_topic *topic);
/** Returns the sizes that the topic has. `unix_group` is NULL. */
PIGEONHOLE_API pigeonhole_topic_options pigeonhole_topic_sizes(const pigeonhole_topic *topic);
/** Removes a named cursor that no live subscriber has. Returns 1, or 0 if there was none. */
PIGEONHOLE_API int pigeonhole_topic_remove_cursor(pigeonhole_topic *topic, const char *name);

/** Becomes the topic's one publisher. It waits up to `standby_ns` for a live one to close or die. */
PIGEONHOLE_API int pigeonhole_publisher_open(pigeonhole_topic *topic, int64_t standby_ns,
                                             pigeonhole_publisher **publisher);
/** Aborts any open claim, and gives up the role. */
PIGEONHOLE_API void pigeonhole_publisher_close(pigeonhole_publisher *publisher);
/** Publishes a copy of `data`, and never waits. Returns its number, or PIGEONHOLE_FULL behind a lossless subscriber. */
PIGEONHOLE_API int64_t pigeonhole_try_publish(pigeonhole_publisher *publisher, uint32_t tag, const void *data,
                                              size_t size);
/** Publishes a copy of `data`, and waits for room. Returns its number. */
PIGEONHOLE_API int64_t pigeonhole_publish(pigeonhole_publisher *publisher, uint32_t tag, const void *data, size_t size,
                                          int64_t timeout_ns);
/** Claims room for up to `capacity` bytes, and never waits. Returns 0 or PIGEONHOLE_FULL. */
PIGEONHOLE_API int pigeonhole_publisher_try_claim(pigeonhole_publisher *publisher, uint32_t tag, size_t capacity,
                                                  pigeonhole_claim *claim);
/** Claims room for up to `capacity` bytes, and waits for it. */
PIGEONHOLE_API int pigeonhole_publisher_claim(pigeonhole_publisher *publisher, uint32_t tag, size_t capacity,
                                              int64_t timeout_ns, pigeonhole_claim *claim);

/** Takes a seat, or resumes the cursor of that name. `options` may be NULL. */
PIGEONHOLE_API int pigeonhole_subscriber_open(pigeonhole_topic *topic, const pigeonhole_subscriber_options *options,
                                              pigeonhole_subscriber **subscriber);
/** Gives up the seat. A named cursor stays, and goes on holding the publisher. */
PIGEONHOLE_API void pigeonhole_subscriber_close(pigeonhole_subscriber *subscriber);
/** Handles up to `limit` waiting messages, and never waits. Returns how many. */
PIGEONHOLE_API int pigeonhole_subscriber_poll(pigeonhole_subscriber *subscriber, pigeonhole_handler handler,
                                              void *context, int limit);
/** Polls, and sleeps until there is a message. Returns how many it handled: 0 after the timeout or a wakeup. */
PIGEONHOLE_API int pigeonhole_subscriber_receive(pigeonhole_subscriber *subscriber, pigeonhole_handler handler,
                                                 void *context, int limit, int64_t timeout_ns);
/** Drops the message whose handler failed in the last poll. Returns 1, or 0 if there is none. */
PIGEONHOLE_API int pigeonhole_subscriber_skip_failed(pigeonhole_subscriber *subscriber);
/** Returns how many messages a lossy or latest subscriber has missed since its start. */
PIGEONHOLE_API uint64_t pigeonhole_subscriber_missed(const pigeonhole_subscriber *subscriber);
/** Returns 1 if a publisher is alive, or else 0. It makes system calls. */
PIGEONHOLE_API int pigeonhole_has_publisher(pigeonhole_subscriber *subscriber);
/** As pigeonhole_receiver_wakeup(). */
PIGEONHOLE_API void pigeonhole_subscriber_wakeup(pigeonhole_subscriber *subscriber);
/** As pigeonhole_receiver_fd(). */
PIGEONHOLE_API int pigeonhole_subscriber_fd(pigeonhole_subscriber *subscriber);
/** As pigeonhole_receiver_prepare_wait(). */
PIGEONHOLE_API int pigeonhole_subscriber_prepare_wait(pigeonhole_subscriber *subscriber);

#ifdef __cplusplus
}
#endif

#endif
