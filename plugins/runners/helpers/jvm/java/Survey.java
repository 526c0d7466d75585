package bugmap;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.w3c.dom.Node;

/** Copies Maven's settings without their credentials, and lists the jars in folders of the local repository. */
public final class Survey {
    private static final String SECRET = "(?i)servers|proxies|.*(password|passphrase|secret|token|credential|key).*";

    /** Takes the settings file, where to copy it, the repository, and folders in it. */
    public static void main(String[] args) throws Exception {
        copySettings(new File(args[0]), new File(args[1]));
        Path repository = Paths.get(args[2]);
        for (int i = 3; i < args.length; i++) {
            listJars(repository, repository.resolve(args[i]));
        }
    }

    private static void copySettings(File from, File to) throws Exception {
        if (!from.isFile()) {
            Files.write(to.toPath(), "<settings/>".getBytes("UTF-8"));
            return;
        }
        Document settings = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(from);
        dropSecrets(settings);
        TransformerFactory.newInstance().newTransformer().transform(new DOMSource(settings), new StreamResult(to));
    }

    private static void dropSecrets(Node parent) {
        for (Node child = parent.getFirstChild(), next; child != null; child = next) {
            next = child.getNextSibling();
            if (child.getNodeType() == Node.COMMENT_NODE || child.getNodeName().matches(SECRET)) {
                parent.removeChild(child);
            } else if (child.getNodeValue() != null) {
                child.setNodeValue(child.getNodeValue().replaceAll("://[^/\\s]*@", "://"));
            } else {
                dropSecrets(child);
            }
        }
    }

    private static void listJars(Path repository, Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return;
        }
        try (Stream<Path> files = Files.walk(folder, 3, FileVisitOption.FOLLOW_LINKS)) {
            files.map(file -> repository.relativize(file).toString().replace('\\', '/'))
                    .filter(name -> name.endsWith(".jar"))
                    .forEach(System.out::println);
        }
    }
}
