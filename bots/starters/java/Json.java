import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A JSON value. For example: view.get("bots").get(0).get("score").asInt() */
final class Json {
    private final Object value;

    /** Wraps a Map, a List, a String, a Number, a Boolean or null. */
    Json(Object value) {
        this.value = value;
    }

    static Json parse(String text) {
        return new Json(new JsonReader(text).readValue());
    }

    /** An object's member, which isNull() if the object has no such key. */
    Json get(String key) {
        return new Json(((Map<?, ?>) value).get(key));
    }

    /** An array's item. */
    Json get(int index) {
        return new Json(((List<?>) value).get(index));
    }

    /** All of an array's items. */
    List<Json> items() {
        List<Json> items = new ArrayList<>();
        for (Object item : (List<?>) value) {
            items.add(new Json(item));
        }
        return items;
    }

    boolean isNull() {
        return value == null;
    }

    boolean asBoolean() {
        return (Boolean) value;
    }

    int asInt() {
        return ((Number) value).intValue();
    }

    double asDouble() {
        return ((Number) value).doubleValue();
    }

    String asString() {
        return (String) value;
    }

    /** For debugging. It is not JSON. */
    @Override
    public String toString() {
        return String.valueOf(value);
    }
}
