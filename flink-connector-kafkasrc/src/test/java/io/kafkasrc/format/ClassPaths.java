package io.kafkasrc.format;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs code as in a job that lacks some of the tests' jars. */
public final class ClassPaths {
    private ClassPaths() {}

    /** Leaves out the jars whose names match, checks that a class of theirs is then gone, and calls {@code code}. */
    public static Object runWithout(String jarNames, String goneClass, Class<? extends Callable<?>> code)
            throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (!Path.of(entry).getFileName().toString().matches(jarNames)) {
                jars.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader bare = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> bare.loadClass(goneClass)).isInstanceOf(ClassNotFoundException.class);
            return ((Callable<?>)
                            bare.loadClass(code.getName()).getConstructor().newInstance())
                    .call();
        }
    }
}
