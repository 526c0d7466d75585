package bugmap;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Loads the project and its libraries anew for one run. Only the test frameworks, in its parent, stay warm. */
final class ProjectLoader extends URLClassLoader {
    private static final ClassLoader FRAMEWORKS = ProjectLoader.class.getClassLoader();

    static {
        registerAsParallelCapable();
    }

    private final List<Path> folders = new ArrayList<>();
    private final Set<String> own = ConcurrentHashMap.newKeySet();
    private final boolean covered;

    ProjectLoader(List<String> classPath, boolean covered) throws IOException {
        super(new URL[0], FRAMEWORKS);
        this.covered = covered;
        for (String entry : classPath) {
            Path path = Paths.get(entry);
            addURL(path.toUri().toURL());
            if (Files.isDirectory(path)) {
                folders.add(path);
            }
        }
    }

    /** Says whether a class is built from the project's sources. */
    boolean owns(String className) {
        return own.contains(className);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            try {
                return FRAMEWORKS.getParent().loadClass(name);
            } catch (ClassNotFoundException notOfTheJdk) {
                try {
                    return findClass(name);
                } catch (ClassNotFoundException notOfTheProject) {
                    return FRAMEWORKS.loadClass(name);
                }
            }
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        for (Path folder : folders) {
            Path file = folder.resolve(name.replace('.', '/') + ".class");
            if (file.toFile().isFile()) {
                try {
                    byte[] bytes = instrumented(name, Files.readAllBytes(file));
                    own.add(name);
                    return defineClass(name, bytes, 0, bytes.length, new CodeSource(folder.toUri().toURL(), (CodeSigner[]) null));
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        }
        return super.findClass(name);
    }

    private byte[] instrumented(String name, byte[] bytes) {
        try {
            return covered ? Coverage.instrument(bytes) : bytes;
        } catch (RuntimeException e) {
            Wire.reply("note", "output", name + " has no coverage, as ASM could not instrument it: " + e);
            return bytes;
        }
    }

    @Override
    public URL getResource(String name) {
        URL found = findResource(name);
        return found != null ? found : FRAMEWORKS.getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> found = Collections.list(findResources(name));
        found.addAll(Collections.list(FRAMEWORKS.getResources(name)));
        return Collections.enumeration(found);
    }
}
