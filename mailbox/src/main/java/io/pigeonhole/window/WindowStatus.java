package io.pigeonhole.window;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.window.WindowInspection;
import java.io.IOException;
import java.nio.file.Path;

/** A window as it was at one look. Looking needs no handle and only read permission, and writes nothing. Immutable. */
public final class WindowStatus {
    private final Path path;
    private final WindowInspection found;

    private WindowStatus(Path path, WindowInspection found) {
        this.path = path;
        this.found = found;
    }

    /**
     * Looks at a window.
     *
     * @param file the window's data file
     * @return what was there
     * @throws MailboxException if there is no window, or its files cannot be read
     */
    public static WindowStatus of(Path file) {
        try {
            return new WindowStatus(file.toAbsolutePath(), WindowInspection.of(file));
        } catch (IOException e) {
            throw Failures.cannot("look at the window", file, e);
        }
    }

    /**
     * Tells a window's data file from anything else.
     *
     * @param file any path
     * @return whether it has been allocated or registered, and not deleted since, even if its state is damaged
     * @throws MailboxException if the path cannot be followed
     */
    public static boolean exists(Path file) {
        try {
            return WindowInspection.exists(file);
        } catch (IOException e) {
            throw Failures.cannot("look at the window", file, e);
        }
    }

    /** {@return the data file, as an absolute path} */
    public Path path() {
        return path;
    }

    /** {@return the data file's size in bytes} */
    public long byteSize() {
        return found.byteSize();
    }

    /** {@return whether it had a live owner, even a stopped one} If not, {@link Window#register} can take it over. */
    public boolean hasOwner() {
        return found.hasOwner();
    }

    /**
     * {@return whether its latest owner created the file, by {@link Window#allocate}} If not, the file may hold data
     * that is more than a window's. An owner of release 1.0.0 does not record that it registered a file.
     */
    public boolean isAllocated() {
        return found.isAllocated();
    }

    @Override
    public String toString() {
        return path + " bytes=" + byteSize() + " owner=" + (hasOwner() ? "alive" : "absent");
    }
}
