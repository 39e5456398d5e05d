import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns JSON text into maps, lists, strings, doubles, booleans and nulls. */
final class JsonReader {
    private final String text;
    private int index = 0;

    JsonReader(String text) {
        this.text = text;
    }

    Object readValue() {
        if (accept("{")) return readObject();
        if (accept("[")) return readArray();
        if (accept("\"")) return readString();
        if (accept("true")) return true;
        if (accept("false")) return false;
        if (accept("null")) return null;
        return readNumber();
    }

    /** Passes over white space, and then over the token if it comes next. */
    private boolean accept(String token) {
        while (index < text.length() && Character.isWhitespace(text.charAt(index))) {
            index++;
        }
        if (!text.startsWith(token, index)) return false;
        index += token.length();
        return true;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw new IllegalArgumentException("the JSON lacks " + token + " at index " + index);
        }
    }

    private Map<String, Object> readObject() {
        Map<String, Object> members = new LinkedHashMap<>();
        while (!accept("}")) {
            if (!members.isEmpty()) expect(",");
            expect("\"");
            String key = readString();
            expect(":");
            members.put(key, readValue());
        }
        return members;
    }

    private List<Object> readArray() {
        List<Object> items = new ArrayList<>();
        while (!accept("]")) {
            if (!items.isEmpty()) expect(",");
            items.add(readValue());
        }
        return items;
    }

    private String readString() {
        StringBuilder string = new StringBuilder();
        while (true) {
            char symbol = text.charAt(index++);
            if (symbol == '"') return string.toString();
            string.append(symbol == '\\' ? readEscape() : symbol);
        }
    }

    private char readEscape() {
        char symbol = text.charAt(index++);
        return switch (symbol) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'u' -> {
                index += 4;
                yield (char) Integer.parseInt(text, index - 4, index, 16);
            }
            default -> symbol;
        };
    }

    private double readNumber() {
        int start = index;
        while (index < text.length() && "+-.0123456789eE".indexOf(text.charAt(index)) >= 0) {
            index++;
        }
        return Double.parseDouble(text.substring(start, index));
    }
}
