package io.pigeonhole.group;

import org.agrona.concurrent.Agent;

/** A group's progress as a duty cycle. */
record GroupAgent(Group group) implements Agent {
    @Override
    public int doWork() {
        return group.poke();
    }

    @Override
    public String roleName() {
        return "pigeonhole-rank-" + group.rank();
    }
}
