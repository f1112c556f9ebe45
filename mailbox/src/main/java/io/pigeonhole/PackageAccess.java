package io.pigeonhole;

import io.pigeonhole.internal.message.ClaimOwner;
import io.pigeonhole.internal.message.RootAccess;
import io.pigeonhole.layout.Region;
import io.pigeonhole.protocol.MessageFacts;
import org.jspecify.annotations.Nullable;

/** Lends other shapes the few members of this package that are not public. A mailbox never loads it. */
final class PackageAccess implements RootAccess {
    static {
        RootAccess.Loan.give(new PackageAccess());
    }

    @Override
    public Message newMessage(MessageFacts facts, Region memory, String lifetime, @Nullable String deferRefusal) {
        return new Message(facts, memory, null, lifetime, deferRefusal);
    }

    @Override
    public void open(Message message, int start, int length) {
        message.open(start, length);
    }

    @Override
    public void name(Message message, String senderName) {
        message.senderName = senderName;
    }

    @Override
    public boolean close(Message message) {
        return message.close();
    }

    @Override
    public Claim newClaim(ClaimOwner owner, Region memory) {
        return new Claim(owner, memory);
    }

    @Override
    public Claim open(Claim claim, int tag, int start, int capacity) {
        return claim.open(tag, start, capacity);
    }

    @Override
    public boolean isOpen(Claim claim) {
        return claim.isOpen();
    }

    @Override
    public void putArray(Claim claim, int offset, Object src, long position, int length) {
        claim.putArray(offset, src, position, length);
    }

    @Override
    public void getArray(Message message, int offset, Object dst, long position, int length) {
        message.getArray(offset, dst, position, length);
    }

    @Override
    public void lookAtAll(Receiver receiver) {
        receiver.lookAtAll();
    }
}
