/* A leader in C. compare.py describes what a worker does. */
#include <pigeonhole.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static pigeonhole_sender *sender;
static pigeonhole_receiver *receiver;
static _Alignas(64) char payload[4096];

static int64_t check(int64_t result)
{
    if (result < 0 && result != PIGEONHOLE_FULL) {
        fprintf(stderr, "%s\n", pigeonhole_error_message());
        exit(1);
    }
    return result;
}

static void relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * PIGEONHOLE_SECOND + time.tv_nsec;
}

static void send_number(int64_t number, size_t size)
{
    memcpy(payload, &number, sizeof number);
    while (check(pigeonhole_try_send(sender, 0, payload, size)) == PIGEONHOLE_FULL) {
        relax();
    }
}

static int has_number(void *expected, const pigeonhole_message *message)
{
    return memcmp(message->data, expected, sizeof(int64_t)) == 0 ? PIGEONHOLE_HANDLED : -1;
}

static void await_number(int64_t number)
{
    while (check(pigeonhole_receiver_poll(receiver, has_number, &number, 1)) == 0) {
        relax();
    }
}

static pigeonhole_mailbox *open_mailbox(const char *directory, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    pigeonhole_mailbox *mailbox = NULL;
    check(pigeonhole_mailbox_open(path, NULL, &mailbox));
    return mailbox;
}

int main(int count, char **arguments)
{
    const char *directory = arguments[count - 1];
    check(pigeonhole_sender_open(open_mailbox(directory, "follower"), NULL, &sender));
    check(pigeonhole_receiver_open(open_mailbox(directory, "leader"), NULL, &receiver));

    char job[16];
    size_t size = 0;
    long long messages = 0;
    while (scanf("%15s %zu %lld", job, &size, &messages) == 3 && size <= sizeof payload) {
        bool echo = strcmp(job, "echo") == 0;
        await_number(0);
        int64_t start = now();
        for (int64_t number = 1; number <= messages; number++) {
            send_number(number, size);
            if (echo || number == messages) {
                await_number(number);
            }
        }
        printf("%lld\n", (long long)(now() - start));
        fflush(stdout);
    }
    return 0;
}
