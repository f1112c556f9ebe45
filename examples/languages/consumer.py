"""The consumer: adds up the engine's rows where they lie in shared memory, and prints each symbol's totals."""

import numpy

import pigeonhole

END = 1
SYMBOLS = 4
ROW = numpy.dtype([("symbol", "<i4"), ("shares", "<i4"), ("cents", "<i8")])

shares = numpy.zeros(SYMBOLS, numpy.int64)
cents = numpy.zeros(SYMBOLS, numpy.int64)
ended = False


def on_block(message: pigeonhole.Message) -> None:
    global ended
    rows = numpy.frombuffer(message.view(), ROW)
    numpy.add.at(shares, rows["symbol"], rows["shares"])
    numpy.add.at(cents, rows["symbol"], rows["cents"])
    ended = message.tag == END


# The ring holds all of this short run, so the three programs may start in any order.
with pigeonhole.Topic("priced") as priced, priced.subscriber(delivery="lossless", start="oldest") as subscriber:
    while not ended:
        if not subscriber.receive(on_block, timeout=60):
            raise SystemExit("consumer: the engine has gone quiet")

for symbol in range(SYMBOLS):
    print(f"symbol {symbol}: {shares[symbol]} shares for {cents[symbol]} cents")
