#include "service.h"
#include "sweep.h"

#include <stdio.h>

struct server {
    struct cell_responder steps;
    uint64_t request_bytes; /* of the last request */
    uint64_t ticket;        /* of the call that it holds: a serial number times MAX_PEERS, plus the cell */
    bool is_kept;
    struct bell_pull pull;
};

struct pigeonhole_responder {
    struct sweep sweep;
    uint64_t calls;
    size_t reply_room; /* each claim has that much of the memory aside */
    struct server servers[];
};

static inline void ring_if_owed(pigeonhole_responder *responder, struct server *server)
{
    if (UNLIKELY(server->steps.owes_ring)) {
        server->steps.owes_ring = false;
        ph_ring(&server->pull, responder->sweep.end.directory, (uint32_t)(server - responder->servers),
                load_acquire(&server->steps.cell.entry->epoch));
    }
}

static inline void answer(pigeonhole_responder *responder, struct server *server, uint32_t kind, const void *data,
                          size_t size)
{
    copy_payload(cell_payload(&server->steps.cell, frame_bytes(size)), data, size);
    post_answer(&server->steps, kind, size);
    ring_if_owed(responder, server);
}

/** Returns the server that still holds the call of this ticket, or NULL. */
static inline struct server *holder_of(pigeonhole_responder *responder, uint64_t ticket)
{
    uint64_t index = ticket % MAX_PEERS;
    if (index >= responder->sweep.end.directory->geometry.sizes.peers) {
        return NULL;
    }
    struct server *server = &responder->servers[index];
    return server->steps.is_holding && server->ticket == ticket ? server : NULL;
}

/** A reply is built aside, as the handler may still be reading the request, and the caller is polling its line. */
static inline char *room_of(const pigeonhole_responder *responder, uint64_t which)
{
    return (char *)responder->sweep.end.aside + which * responder->reply_room;
}

static inline int answer_claim(pigeonhole_responder *responder, struct claim claim, uint32_t kind, const void *data,
                               size_t size)
{
    TRY(LIKELY(is_leading(&responder->sweep)) ? 0 : ph_check_lead(&responder->sweep));
    struct server *server = holder_of(responder, claim.subject);
    if (server != NULL) {
        answer(responder, server, kind, data, size);
    }
    return 0;
}

static int64_t commit_reply(pigeonhole_memory *end, struct claim claim, size_t size)
{
    pigeonhole_responder *responder = (pigeonhole_responder *)end;
    return answer_claim(responder, claim, CALL_REPLY, room_of(responder, claim.serial % CLAIMS), size);
}

static const struct claim_steps reply_steps = {commit_reply, NULL};

static int check_is_reply(const pigeonhole_claim *reply)
{
    REQUIRE(reply);
    if (reply->data != NULL && reply->memory != NULL && reply->memory->steps != &reply_steps) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "this is not the claim of a reply");
    }
    return 0;
}

int pigeonhole_fail(pigeonhole_claim *reply, const char *text)
{
    struct claim claim;
    REQUIRE(text);
    TRY(check_is_reply(reply));
    TRY(ph_end_claim(reply, &claim));
    char copy[MAX_FAILURE_BYTES]; /* the text may lie in the request */
    size_t size = strnlen(text, sizeof copy);
    while (size > 0 && (text[size] & 0xC0) == 0x80) { /* cut between two characters */
        size--;
    }
    memcpy(copy, text, size);
    return answer_claim((pigeonhole_responder *)reply->memory, claim, CALL_FAILED, copy, size);
}

int64_t pigeonhole_keep(pigeonhole_claim *reply)
{
    struct claim claim;
    TRY(check_is_reply(reply));
    TRY(ph_end_claim(reply, &claim));
    struct server *server = holder_of((pigeonhole_responder *)reply->memory, claim.subject);
    if (server != NULL) {
        server->is_kept = true;
    }
    return (int64_t)claim.subject;
}

int pigeonhole_claim_reply(pigeonhole_responder *responder, int64_t ticket, pigeonhole_claim *reply)
{
    REQUIRE(responder);
    REQUIRE(reply);
    pigeonhole_memory *end = &responder->sweep.end;
    TRY(ph_check_lead(&responder->sweep));
    if (end->claims[KEPT_CLAIM].serial != 0) {
        return FAIL(PIGEONHOLE_BAD_STATE, "the responder of %s has an open claim; commit or abort it first",
                    end->directory->path);
    }
    struct server *server = holder_of(responder, (uint64_t)ticket);
    if (server == NULL || !server->is_kept || has_news(&server->steps)) {
        return 0;
    }
    open_claim(end, KEPT_CLAIM, (uint64_t)ticket, room_of(responder, KEPT_CLAIM), server->steps.cell.max_size, reply);
    return 1;
}

COLD static int report_failure(pigeonhole_responder *responder, struct server *server, int verdict)
{
    char text[48];
    (void)snprintf(text, sizeof text, "it returned %d", verdict);
    TRY(ph_check_lead(&responder->sweep));
    if (server->steps.is_holding) {
        answer(responder, server, CALL_FAILED, text, strlen(text));
    }
    return FAIL(PIGEONHOLE_HANDLER_FAILED, "the handler of %s failed: %s", responder->sweep.end.directory->path, text);
}

static int serve(pigeonhole_responder *responder, uint32_t index, const struct poll_request *poll)
{
    pigeonhole_memory *end = &responder->sweep.end;
    struct server *server = &responder->servers[index];
    uint64_t trailer = server->steps.seen;
    pigeonhole_message request = {
        .data = guess_payload(&server->steps.cell, trailer, &server->request_bytes),
        .size = size_of(trailer),
        .position = (int64_t)server->steps.calls,
        .tag = tag_of(trailer),
        .slot = index,
        .sender_name = "",
        .memory = end,
    };
    pigeonhole_claim reply;
    server->ticket = ++responder->calls * MAX_PEERS + index;
    server->is_kept = false;
    open_claim(end, OWN_CLAIM, server->ticket, room_of(responder, OWN_CLAIM), server->steps.cell.max_size, &reply);
    responder->sweep.sleeper.is_polling = true;
    int verdict = poll->on_call(poll->context, &request, &reply);
    responder->sweep.sleeper.is_polling = false;
    end->claims[OWN_CLAIM].serial = 0;
    if (UNLIKELY(verdict != 0)) {
        return report_failure(responder, server, verdict);
    }
    if (server->steps.is_holding && !server->is_kept) {
        TRY(ph_check_lead(&responder->sweep));
        answer(responder, server, CALL_REPLY, "", 0);
    }
    return 0;
}

/** Watches all lines of a request like the last, so that they cross together. */
static inline void watch_request(const struct server *server)
{
    for (uint64_t bytes = LINE; bytes < server->request_bytes && server->request_bytes <= MAX_WATCHED; bytes += LINE) {
        touch(cell_payload(&server->steps.cell, bytes + LINE));
    }
}

static inline int poll_cells(pigeonhole_memory *end, const struct poll_request *request)
{
    pigeonhole_responder *responder = (pigeonhole_responder *)end;
    TRY(begin_sweep(&responder->sweep));
    int handled = 0;
    for (uint32_t left = responder->sweep.busy_count; left > 0 && handled < request->limit; left--) {
        uint32_t index = next_in_turn(&responder->sweep);
        struct server *server = &responder->servers[index];
        if (take_request(&server->steps)) {
            TRY(serve(responder, index, request));
            handled++;
        } else {
            ring_if_owed(responder, server);
            watch_request(server);
        }
    }
    count_served(&responder->sweep, handled);
    return handled;
}

int pigeonhole_responder_poll(pigeonhole_responder *responder, pigeonhole_call_handler handler, void *context,
                              int limit)
{
    struct poll_request request = {.on_call = handler, .context = context, .limit = limit};
    REQUIRE(responder);
    TRY(check_poll(&responder->sweep.sleeper, &request));
    return poll_cells(&responder->sweep.end, &request);
}

int pigeonhole_responder_receive(pigeonhole_responder *responder, pigeonhole_call_handler handler, void *context,
                                 int limit, int64_t timeout_ns)
{
    struct poll_request request = {.on_call = handler, .context = context, .limit = limit};
    REQUIRE(responder);
    TRY(check_poll(&responder->sweep.sleeper, &request));
    return ph_await(&responder->sweep.sleeper, poll_cells, &request, timeout_ns);
}

void pigeonhole_responder_wakeup(pigeonhole_responder *responder)
{
    if (responder != NULL) {
        ph_wakeup(&responder->sweep.sleeper);
    }
}

int pigeonhole_responder_fd(pigeonhole_responder *responder)
{
    REQUIRE(responder);
    return ph_sleeper_fd(&responder->sweep.sleeper);
}

int pigeonhole_responder_prepare_wait(pigeonhole_responder *responder)
{
    REQUIRE(responder);
    return ph_prepare_wait(&responder->sweep.sleeper);
}

static struct server *server_of(struct sweep *sweep, uint32_t index)
{
    return &((pigeonhole_responder *)sweep)->servers[index];
}

static void attach(struct sweep *sweep, uint32_t index)
{
    attach_responder(&server_of(sweep, index)->steps, cell_at(sweep->end.directory, index));
    ring_if_owed((pigeonhole_responder *)sweep, server_of(sweep, index));
}

static bool has_work(struct sweep *sweep, uint32_t index)
{
    return has_news(&server_of(sweep, index)->steps);
}

static uint64_t progress(struct sweep *sweep, uint32_t index)
{
    return server_of(sweep, index)->steps.calls;
}

static int start(pigeonhole_responder *responder, int64_t standby_ns, int64_t spin_ns)
{
    static const struct sweep_steps steps = {"responder", attach, has_work, progress};
    pigeonhole_memory *end = &responder->sweep.end;
    end->steps = &reply_steps;
    responder->reply_room = round_up(end->directory->geometry.sizes.bytes, LINE);
    TRY(ph_allocate_aside(end, CLAIMS * responder->reply_room));
    return ph_start_sweep(&responder->sweep, &steps, standby_ns, spin_ns);
}

int pigeonhole_responder_open(pigeonhole_service *service, int64_t standby_ns, pigeonhole_responder **responder)
{
    REQUIRE(responder);
    *responder = NULL;
    REQUIRE(service);
    struct directory *directory = &service->directory;
    int result = 0;
    pigeonhole_responder *opened =
        ph_new_end(directory, sizeof *opened + directory->geometry.sizes.peers * sizeof(struct server), &result);
    if (opened == NULL || (result = start(opened, standby_ns, service->spin_ns)) < 0) {
        pigeonhole_responder_close(opened);
        return result;
    }
    *responder = opened;
    return 0;
}

void pigeonhole_responder_close(pigeonhole_responder *responder)
{
    if (responder == NULL) {
        return;
    }
    for (uint32_t i = 0; i < responder->sweep.attached_count; i++) {
        struct server *server = &responder->servers[responder->sweep.attached[i]];
        if (server->steps.is_holding && is_leading(&responder->sweep)) {
            answer(responder, server, CALL_DROPPED, "", 0);
        }
        ph_close(&server->pull.connection);
    }
    ph_close_sweep(&responder->sweep);
}
