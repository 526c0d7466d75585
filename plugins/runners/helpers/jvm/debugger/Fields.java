package bugmap;

import com.sun.jdi.ArrayReference;
import com.sun.jdi.ClassType;
import com.sun.jdi.Field;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.PrimitiveValue;
import com.sun.jdi.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The instance fields of an object, read in one exchange. */
final class Fields {
    /** Those of superclasses come first. */
    final List<Field> declared = new ArrayList<>();
    final Map<Field, Value> values;

    Fields(Value value) {
        ObjectReference object = (ObjectReference) value;
        for (ClassType type = (ClassType) object.referenceType(); type != null; type = type.superclass()) {
            declared.addAll(0, type.fields());
        }
        declared.removeIf(Field::isStatic);
        values = object.getValues(declared);
    }

    /** Gives the names of an object's class and of its superclasses, in that order. */
    static List<String> lineage(Value object) {
        List<String> names = new ArrayList<>();
        for (ClassType type = (ClassType) object.type(); type != null; type = type.superclass()) {
            names.add(type.name());
        }
        return names;
    }

    /** Gives null if there is no such field. Of two with one name it takes the superclass's, which is the JDK's. */
    Value get(String name) {
        return declared.stream().filter(field -> field.name().equals(name)).findFirst().map(values::get).orElse(null);
    }

    int integer(String name) {
        return ((PrimitiveValue) get(name)).intValue();
    }

    ArrayReference array(String name) {
        return (ArrayReference) get(name);
    }
}
