package bugmap;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;

/** Lets ClassLoader.getSystemResource find the project's files. It holds none of its classes, which would go stale. */
public final class SystemLoader extends URLClassLoader {
    static volatile URLClassLoader project;

    public SystemLoader(ClassLoader parent) {
        super(new URL[0], parent);
    }

    @Override
    public URL findResource(String name) {
        return project == null ? super.findResource(name) : project.findResource(name);
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        return project == null ? super.findResources(name) : project.findResources(name);
    }

    /** The JVM calls this by name to load an agent, such as Mockito's. */
    void appendToClassPathForInstrumentation(String jar) throws IOException {
        addURL(new File(jar).toURI().toURL());
    }
}
