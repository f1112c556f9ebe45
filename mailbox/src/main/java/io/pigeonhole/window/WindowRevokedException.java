package io.pigeonhole.window;

import io.pigeonhole.MailboxException;

/**
 * A handle no longer leads to a live window: the owner closed it or died, or its file was registered again, deleted or
 * replaced. The call read and wrote nothing. The handle will not work again, so get a new one from the next owner.
 */
public final class WindowRevokedException extends MailboxException {
    private static final long serialVersionUID = 1;

    WindowRevokedException(String message) {
        super(message);
    }
}
