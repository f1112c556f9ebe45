/* The feed: sends trades to the engine's mailbox, and prints each symbol's totals. */
#include <inttypes.h>
#include <pigeonhole.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRADE, END };
enum { SYMBOLS = 4, TRADES = 20000 };

struct trade {
    int32_t symbol;
    int32_t shares;
    int64_t cents_a_share;
};

static void check(int64_t result)
{
    if (result < 0) {
        fprintf(stderr, "feed: %s\n", pigeonhole_error_message());
        exit(1);
    }
}

int main(void)
{
    pigeonhole_mailbox *trades = NULL;
    pigeonhole_sender *sender = NULL;
    check(pigeonhole_mailbox_open("trades", NULL, &trades));
    check(pigeonhole_sender_open(trades, "feed", &sender));

    int64_t shares[SYMBOLS] = {0};
    int64_t cents[SYMBOLS] = {0};
    for (int i = 0; i < TRADES; i++) {
        struct trade trade = {rand() % SYMBOLS, 1 + rand() % 100, 9000 + rand() % 2000};
        check(pigeonhole_send(sender, TRADE, &trade, sizeof trade, 60 * PIGEONHOLE_SECOND));
        shares[trade.symbol] += trade.shares;
        cents[trade.symbol] += trade.shares * trade.cents_a_share;
    }
    check(pigeonhole_send(sender, END, NULL, 0, 60 * PIGEONHOLE_SECOND));
    pigeonhole_sender_close(sender);
    pigeonhole_mailbox_close(trades);

    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
        printf("symbol %d: %" PRId64 " shares for %" PRId64 " cents\n", symbol, shares[symbol], cents[symbol]);
    }
    return 0;
}
