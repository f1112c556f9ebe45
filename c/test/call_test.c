#include "inbox.h"

enum { FAILURES = FIRST_ENTRY + 24, FIRST_TRAILER = 3 * SMALL - 8 };

static int keep(void *ticket, const pigeonhole_message *request, pigeonhole_claim *reply)
{
    (void)request;
    *(int64_t *)ticket = OK(pigeonhole_keep(reply));
    return 0;
}

static int refuse(void *text, const pigeonhole_message *request, pigeonhole_claim *reply)
{
    (void)request;
    return (int)OK(pigeonhole_fail(reply, text));
}

static int give_verdict(void *inbox, const pigeonhole_message *request, pigeonhole_claim *reply)
{
    (void)reply;
    return note(inbox, request);
}

static void expect_reply(pigeonhole_caller *caller, size_t size)
{
    pigeonhole_message reply;
    EQUAL(1, pigeonhole_try_reply(caller, 0, &reply));
    EQUAL(size, reply.size);
    CHECK(has_pattern(&reply));
}

TEST(requests_and_replies_of_every_size_arrive_whole)
{
    pigeonhole_caller *caller = open_caller();
    pigeonhole_responder *responder = open_responder();
    for (uint32_t size = 0; size <= 1000; size++) {
        pigeonhole_message reply;
        OK(pigeonhole_start_call(caller, 1000 - size, pattern(size), size));
        EQUAL(0, pigeonhole_try_reply(caller, 0, &reply));
        EQUAL(1, pigeonhole_responder_poll(responder, reply_by_tag, &(struct inbox){0}, ALL));
        expect_reply(caller, 1000 - size);
    }
    FAILS(BAD_ARGUMENT, "1000 bytes at most", pigeonhole_start_call(caller, 0, pattern(1001), 1001));
    FAILS(BAD_STATE, "no call outstanding", pigeonhole_await_reply(caller, 0, &(pigeonhole_message){0}));
    pigeonhole_caller_close(caller);
    pigeonhole_responder_close(responder);
}

TEST(a_request_is_written_in_place_or_taken_from_the_last_reply)
{
    pigeonhole_caller *caller = open_caller();
    pigeonhole_responder *responder = open_responder();
    struct inbox inbox = {0};
    pigeonhole_claim claim;
    pigeonhole_message reply;
    OK(pigeonhole_caller_claim(caller, 300, 900, &claim));
    memcpy(claim.data, pattern(200), 200);
    OK(pigeonhole_commit(&claim, 200));
    FAILS(BAD_STATE, "has a call outstanding", pigeonhole_start_call(caller, 0, "", 0));
    EQUAL(1, pigeonhole_responder_poll(responder, reply_by_tag, &inbox, ALL));
    OK(pigeonhole_await_reply(caller, 0, &reply));
    OK(pigeonhole_start_call(caller, 5, reply.data, reply.size));
    EQUAL(1, pigeonhole_responder_poll(responder, give_verdict, &inbox, ALL));
    expect_reply(caller, 0);
    TEXT("@1:300/200 @2:5/300", inbox.notes);
    pigeonhole_caller_close(caller);
    pigeonhole_responder_close(responder);
}

TEST(a_call_that_was_not_taken_never_runs)
{
    pigeonhole_caller *caller = open_caller();
    pigeonhole_message reply;
    FAILS(TIMED_OUT, "no responder is attached", pigeonhole_call(caller, 0, "", 0, PIGEONHOLE_MILLISECOND, &reply));
    CHECK(!pigeonhole_may_have_run(caller));
    EQUAL(1, peek("calls/cells", FAILURES));
    pigeonhole_responder *responder = open_responder();
    EQUAL(1, pigeonhole_has_responder(caller));
    EQUAL(0, pigeonhole_responder_poll(responder, reply_by_tag, NULL, ALL));
    pigeonhole_caller_close(caller);
    pigeonhole_responder_close(responder);
}

TEST(a_handler_fails_a_call_with_its_text_or_its_result)
{
    pigeonhole_caller *caller = open_caller();
    pigeonhole_responder *responder = open_responder();
    pigeonhole_message reply;
    char text[SMALL + 1] = "x";
    for (int i = 1; i < SMALL - 1; i += 2) {
        text[i] = '\xC3';
        text[i + 1] = '\xA4';
    }
    OK(pigeonhole_start_call(caller, 0, "", 0));
    EQUAL(1, pigeonhole_responder_poll(responder, refuse, text, ALL));
    EQUAL(4087, (uint32_t)peek("calls/cells", FIRST_TRAILER));
    FAILS(HANDLER_FAILED, "failed: xää", pigeonhole_try_reply(caller, 0, &reply));
    CHECK(pigeonhole_may_have_run(caller));
    OK(pigeonhole_start_call(caller, 0, "", 0));
    FAILS(HANDLER_FAILED, "it returned 3",
          pigeonhole_responder_poll(responder, give_verdict, &(struct inbox){.verdict = 3}, ALL));
    FAILS(HANDLER_FAILED, "it returned 3; the call may have run", pigeonhole_try_reply(caller, 0, &reply));
    pigeonhole_caller_close(caller);
    pigeonhole_responder_close(responder);
}

TEST(a_kept_call_is_answered_later_or_fails_at_the_close)
{
    pigeonhole_caller *caller = open_caller();
    pigeonhole_responder *responder = open_responder();
    int64_t ticket = 0;
    pigeonhole_claim claim;
    OK(pigeonhole_start_call(caller, 0, "", 0));
    EQUAL(1, pigeonhole_responder_poll(responder, keep, &ticket, ALL));
    EQUAL(0, pigeonhole_responder_poll(responder, keep, &ticket, ALL));
    EQUAL(0, pigeonhole_claim_reply(responder, -1, &claim));
    EQUAL(1, pigeonhole_claim_reply(responder, ticket, &claim));
    pigeonhole_abort(&claim);
    EQUAL(1, pigeonhole_claim_reply(responder, ticket, &claim));
    memcpy(claim.data, pattern(90), 90);
    OK(pigeonhole_commit(&claim, 90));
    expect_reply(caller, 90);
    EQUAL(0, pigeonhole_claim_reply(responder, ticket, &claim));
    OK(pigeonhole_start_call(caller, 0, "", 0));
    EQUAL(1, pigeonhole_responder_poll(responder, keep, &ticket, ALL));
    pigeonhole_responder_close(responder);
    FAILS(RESPONDER_DIED, "may have run", pigeonhole_try_reply(caller, 0, &(pigeonhole_message){0}));
    pigeonhole_caller_close(caller);
}

TEST(a_late_reply_never_answers_the_next_call)
{
    pigeonhole_caller *caller = open_caller();
    pigeonhole_responder *responder = open_responder();
    int64_t ticket = 0;
    pigeonhole_claim late;
    pigeonhole_message reply;
    OK(pigeonhole_start_call(caller, 0, "", 0));
    EQUAL(1, pigeonhole_responder_poll(responder, keep, &ticket, ALL));
    EQUAL(1, pigeonhole_claim_reply(responder, ticket, &late));
    FAILS(TIMED_OUT, "attached but slow", pigeonhole_await_reply(caller, 0, &reply));
    CHECK(pigeonhole_may_have_run(caller));

    OK(pigeonhole_start_call(caller, 9, pattern(100), 100));
    EQUAL(0, pigeonhole_responder_poll(responder, keep, &ticket, ALL));
    EQUAL(0, pigeonhole_try_reply(caller, 0, &reply));
    OK(pigeonhole_commit(&late, 1));
    EQUAL(0, pigeonhole_try_reply(caller, 0, &reply));
    struct inbox inbox = {0};
    EQUAL(1, pigeonhole_responder_poll(responder, reply_by_tag, &inbox, ALL));
    TEXT("@2:9/100", inbox.notes);
    expect_reply(caller, 9);
    pigeonhole_caller_close(caller);
    pigeonhole_responder_close(responder);
}

TEST(garbage_in_a_trailer_fails_one_call)
{
    pigeonhole_service *service = open_calls();
    pigeonhole_caller *callers[] = {open_caller(), open_caller(), NULL};
    FAILS(NO_FREE_SLOT, "no free cell", pigeonhole_caller_open(service, &callers[2]));
    pigeonhole_responder *responder = open_responder();
    OK(pigeonhole_start_call(callers[0], 0, "", 0));
    poke("calls/cells", FIRST_TRAILER, UINT64_C(0x13000000FFFFFFFF));
    EQUAL(0, pigeonhole_responder_poll(responder, reply_by_tag, NULL, ALL));
    FAILS(DAMAGED, "may have run", pigeonhole_try_reply(callers[0], 0, &(pigeonhole_message){0}));
    OK(pigeonhole_start_call(callers[0], 4, "", 0));
    EQUAL(1, pigeonhole_responder_poll(responder, reply_by_tag, &(struct inbox){0}, ALL));
    expect_reply(callers[0], 4);
    pigeonhole_caller_close(callers[0]);
    pigeonhole_caller_close(callers[1]);
    pigeonhole_responder_close(responder);
    pigeonhole_service_close(service);
}
