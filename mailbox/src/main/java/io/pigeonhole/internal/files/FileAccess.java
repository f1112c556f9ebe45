package io.pigeonhole.internal.files;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;

/** Who may use a file: its owner alone at first, and then perhaps a group. All by path, so no lock is dropped. */
public final class FileAccess {
    private static final int ROOT = 0;

    private FileAccess() {}

    public static void createPrivateFile(Path path) throws IOException {
        Files.createFile(path, mode("rw-------"));
    }

    /** Creates a directory unless it exists. Missing parents get the usual permissions. */
    public static void createPrivateDirectory(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            Path parent = path.toAbsolutePath().getParent();
            if (parent != null && !Files.isDirectory(parent)) {
                Files.createDirectories(parent);
            }
            Files.createDirectories(path, mode("rwx------"));
        }
    }

    /** Creates a directory, with these empty files and any missing parents. Each appears already shared with the group. */
    public static void createSharedDirectory(Path path, GroupPrincipal group, String... files) throws IOException {
        Path parent = path.getParent();
        if (parent == null || Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        createSharedDirectory(parent, group);
        Path draft = Files.createTempDirectory(parent, ".pigeonhole-");
        try {
            for (String file : files) {
                createPrivateFile(draft.resolve(file));
                share(draft.resolve(file), group);
            }
            share(draft, group);
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            for (String file : files) {
                Host.platform().delete(draft.resolve(file));
            }
            Files.delete(draft);
            if (!Files.isDirectory(path)) { // or else another creator won
                throw e;
            }
        }
    }

    public static GroupPrincipal group(Path on, String name) throws IOException {
        if (!Host.platform().hasUnixPermissions()) {
            throw new IOException("this system has no Unix groups, so it cannot be shared with '" + name
                    + "'; leave the group out, and use a folder that the other users may write to");
        }
        return on.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByGroupName(name);
    }

    public static boolean isSharedWith(Path path, GroupPrincipal group) throws IOException {
        PosixFileAttributes attributes = view(path).readAttributes();
        return attributes.group().equals(group) && attributes.permissions().contains(PosixFilePermission.GROUP_WRITE);
    }

    public static void share(Path path, GroupPrincipal group) throws IOException {
        if (!isSharedWith(path, group)) {
            try {
                view(path).setGroup(group);
            } catch (NoSuchFileException e) {
                throw e;
            } catch (FileSystemException e) {
                throw new IOException(
                        "this user must be in the group " + group.getName() + " and own " + path + " to share it ("
                                + Failures.ownerAndMode(path) + ")",
                        e);
            }
            view(path)
                    .setPermissions(
                            PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwxrwx---" : "rw-rw----"));
        }
    }

    /** Shares the files with the model's group, if that group may write the model. */
    public static void shareLike(Path model, Path... files) throws IOException {
        if (Host.platform().hasUnixPermissions()) {
            PosixFileAttributes attributes = view(model).readAttributes();
            if (attributes.permissions().contains(PosixFilePermission.GROUP_WRITE)) {
                for (Path file : files) {
                    share(file, attributes.group());
                }
            }
        }
    }

    /** Opens a new file to those who may use the model. */
    public static void copy(Path model, Path path) throws IOException {
        if (!Host.platform().hasUnixPermissions()) {
            return;
        }
        PosixFileAttributes attributes = view(model).readAttributes();
        if (attributes.permissions().contains(PosixFilePermission.GROUP_WRITE)) {
            view(path).setGroup(attributes.group());
        }
        view(path).setPermissions(attributes.permissions());
        if ((Integer) Files.getAttribute(path, "unix:uid") == ROOT) {
            view(path).setOwner(attributes.owner());
        }
    }

    private static PosixFileAttributeView view(Path path) {
        return Files.getFileAttributeView(path, PosixFileAttributeView.class);
    }

    private static FileAttribute<?>[] mode(String text) {
        return Host.platform().hasUnixPermissions()
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(text))}
                : new FileAttribute<?>[0];
    }
}
