package io.pigeonhole.call;

import io.pigeonhole.testing.Await;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** The other process of a test. As a responder it echoes, but hangs in the handler of a request that says so. */
final class CallPeer {
    private CallPeer() {}

    public static void main(String[] args) {
        Service service = Service.open(Path.of(args[0]));
        if (args.length > 1) {
            Caller caller = service.caller();
            ServiceFixture.start(caller, args[1]);
            System.out.println("started");
            System.out.println("reply " + ServiceFixture.replyOf(caller));
            return;
        }
        Responder responder = service.responder(Await.PATIENCE);
        System.out.println("ready");
        while (true) {
            responder.receive(
                    (request, reply) -> {
                        System.out.println("ran " + ServiceFixture.text(request));
                        while (ServiceFixture.text(request).equals("hang")) {
                            LockSupport.park();
                        }
                        ServiceFixture.ECHO.onCall(request, reply);
                    },
                    Await.PATIENCE);
        }
    }
}
