package io.pigeonhole.agrona;

import io.pigeonhole.testing.Child;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs each test, which takes a directory, in a JVM with Agrona's flag. The core's tests must go without it. */
final class InJvmWithFlag implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> test, ExtensionContext context) {
        invocation.skip();
        List<String> command = Child.javaCommand(
                List.of("--add-exports", "java.base/jdk.internal.misc=ALL-UNNAMED"),
                InJvmWithFlag.class,
                test.getTargetClass().getName(),
                test.getExecutable().getName(),
                test.getArguments().get(0));
        try (Child child = Child.start(new ProcessBuilder(command))) {
            child.awaitSuccess();
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Class<?> tests = Class.forName(args[0]);
        tests.getDeclaredMethod(args[1], Path.class)
                .invoke(tests.getDeclaredConstructor().newInstance(), Path.of(args[2]));
    }
}
